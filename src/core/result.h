/* What came of running one point. Figures that do not apply are NAN. */
#pragma once

#include "core/finding.h"
#include "core/point.h"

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

typedef enum {
    GX_PHASE_UPLOAD,
    GX_PHASE_KERNEL,
    GX_PHASE_DOWNLOAD,
} GxPhase;

/* A stretch of work in one stream, from the start of the application. */
typedef struct {
    GxPhase phase;
    guint stream;
    double start_ms, end_ms;
} GxSpan;

#define GX_MAX_SPANS 48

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
    char *console; /* what the code printed in its first application */
    char *file;    /* where a user's code went wrong, or NULL; */
    gint64 line;   /* and on which line */
    GxInspected inspected;
    GArray *findings;   /* GxFinding, causes first; copies of the result share the list */
    GPtrArray *remarks; /* sentences that are worth knowing and fail nothing */
    double error;
    double method_error; /* from the exact answer, where the method itself only approximates */
    GxTiming compute_ms;
    /* Other programs kept the CPU so busy that `compute_ms`, the copies or a trap have no time. */
    gboolean busy;
    double first_ms; /* may be NAN for the same reason, even without `busy` */
    double upload_ms, download_ms;
    /* With the job's `traps`: the median on a host's clock that does not wait for the GPU, and that
     * with the L2 cache as the launch before left it. */
    double unsynchronised_ms, warm_ms;
    double predicted_ms; /* of a point skipped for its length */
    double speedup, speedup_with_copies;
    /* What this GPU reached in the same run: a large copy, and multiply-adds in the run's type. */
    double ceiling_gbytes_per_s, ceiling_gflops;
    /* One application of a variant that works in several streams. */
    GxSpan timeline[GX_MAX_SPANS];
    guint n_spans;
} GxResult;

GxResult *gx_result_new(const GxPoint *point);
GxResult *gx_result_copy(const GxResult *result);
void gx_result_free(GxResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxResult, gx_result_free)

/* Takes `message`. */
void gx_result_set_status(GxResult *result, GxStatus status, char *message);

void gx_result_skip_for_length(GxResult *result, double predicted_ms, double budget_ms);

/* Puts a sentence after its message. */
void gx_result_extend_message(GxResult *result, const char *sentence);

/* Copies the text into `remarks`, unless it is there already. */
void gx_result_append_remark(GxResult *result, const char *remark);

/* Unless it has a place already, or `file` is NULL. */
void gx_result_set_place(GxResult *result, const char *file, gint64 line);

/* Something missing skips the point; any other error fails it. */
void gx_result_set_error(GxResult *result, const GError *error);

const char *gx_status_name(GxStatus status);
const char *gx_status_label(GxStatus status); /* translated */

/* Whether it ran and gave a result that is not wrong. */
gboolean gx_result_is_right(const GxResult *result);

/* Whether its time may stand in a comparison. */
gboolean gx_result_is_timed(const GxResult *result);

double gx_result_median_ms(const GxResult *result);
double gx_result_total_ms(const GxResult *result);
double gx_result_gbytes_per_s(const GxResult *result);
double gx_result_gflops(const GxResult *result);

JsonObject *gx_result_to_json(const GxResult *result);
GxResult *gx_result_from_json(JsonObject *object, const GxJob *job, GError **error);
