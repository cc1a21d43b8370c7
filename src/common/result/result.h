/* The outcome of running one point: its status, times and findings. A number that does not apply is
 * NAN. */
#pragma once

#include "common/estimate/estimate.h"
#include "common/inspection/finding.h"
#include "common/job/point.h"

/* The order matters: the first three count as right, and a later status is worse than an earlier
 * one. */
typedef enum {
    GX_STATUS_OK,
    GX_STATUS_IMPRECISE, /* visibly off, yet within the operation's bound on rounding */
    GX_STATUS_UNCHECKED,
    GX_STATUS_SKIPPED,
    GX_STATUS_WRONG,
    GX_STATUS_FAILED,
} GxStatus;

typedef struct {
    double median, q1, q3;
    gint64 samples; /* 0 when nothing was timed */
} GxTiming;

/* How much of a point's launches was traced for races, overruns and uninitialised reads. */
typedef enum {
    GX_INSPECTED_NOT,
    GX_INSPECTED_SAMPLE,
    GX_INSPECTED_ALL,
} GxInspected;

typedef struct {
    GxPoint point;
    GxStatus status;
    char *message;
    char *library; /* the library's version, and the code that it chose */
    char *console; /* what the code printed during its first invocation */
    char *file;    /* the file in which a user's code went wrong, or NULL */
    gint64 line;   /* the line in that file */
    GxInspected inspected;
    GArray *findings;   /* GxFinding, causes first; copies of the result share the list */
    GPtrArray *remarks; /* sentences that are worth knowing but do not affect the status */
    double error;
    /* The distance from the exact answer, for a method that only approximates. */
    double method_error;
    GxTiming compute_ms;
    GxEstimate *estimate; /* the model's time on the point's card, or NULL; copies share it */
    /* Other programs kept the CPU so busy that `compute_ms`, the copies or a timing trap could not
     * be measured. */
    gboolean busy;
    double first_ms; /* the first invocation; a busy CPU can make it NAN even without `busy` */
    double upload_ms, download_ms;
    /* Two misleading medians, measured when the job has `traps`: one by a host clock that does not
     * wait for the GPU, and one with the L2 cache as the previous launch left it. */
    double unsynchronised_ms, warm_ms;
    double predicted_ms; /* for a point that was skipped because it would exceed the time budget */
    double speedup, speedup_with_copies;
    /* Only the estimate has arrived, and the status is "skipped" until the point has run. */
    gboolean is_pending;
    /* The peaks that this GPU reached in the same run: of a large copy, and of multiply-adds in the
     * run's type. */
    double ceiling_gbytes_per_s, ceiling_gflops;
    /* One invocation of a variant that uses several streams. */
    GxSpan timeline[GX_MAX_SPANS];
    guint n_spans;
    /* Set by the report that holds the result, and not saved. Read them through shown-time.h. */
    struct {
        double speedup, speedup_with_copies;         /* from measured or estimated times */
        double ceiling_gbytes_per_s, ceiling_gflops; /* of the emulator's card */
        gboolean is_wrong_at_another_size;           /* only for a point that was not run */
    } derived;
} GxResult;

GxResult *gx_result_new(const GxPoint *point);
GxResult *gx_result_copy(const GxResult *result);
void gx_result_free(GxResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxResult, gx_result_free)

/* Takes ownership of `message`, which may be NULL. */
void gx_result_set_status(GxResult *result, GxStatus status, char *message);

/* Marks the result as skipped because it would take longer than the budget. */
void gx_result_skip_over_budget(GxResult *result, double predicted_ms, double budget_ms);

/* Appends a sentence to the result's message. */
void gx_result_extend_message(GxResult *result, const char *sentence);

/* Copies the text into `remarks`, unless it is there already. */
void gx_result_append_remark(GxResult *result, const char *remark);

/* Records where the code went wrong. Does nothing if `file` is NULL or a location is already
 * set. */
void gx_result_set_location(GxResult *result, const char *file, gint64 line);

/* Sets the status from an error: skipped for GX_ERROR_UNAVAILABLE, and failed for any other. */
void gx_result_set_error(GxResult *result, const GError *error);

const char *gx_status_name(GxStatus status);
const char *gx_status_label(GxStatus status); /* translated */

/* Whether the point ran and its output is not wrong. */
gboolean gx_result_is_right(const GxResult *result);

/* Whether the result is right and has a time, so that it can be compared with others. */
gboolean gx_result_is_timed(const GxResult *result);

/* Returns the result with the worse status or, if those are equal, the larger error; and otherwise
 * `a`. Either may be NULL. */
const GxResult *gx_result_worse(const GxResult *a, const GxResult *b);

/* The total includes the upload and the download. The rates are NAN unless the result is timed. */
double gx_result_median_ms(const GxResult *result);
double gx_result_total_ms(const GxResult *result);
double gx_result_gbytes_per_s(const GxResult *result);
double gx_result_gflops(const GxResult *result);

/* Both return a new object. Reading returns NULL with an error if `object` is damaged. A point of a
 * user's code needs its `job`. */
JsonObject *gx_result_to_json(const GxResult *result);
GxResult *gx_result_from_json(JsonObject *object, const GxJob *job, GError **error);
