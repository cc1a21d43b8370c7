/* A "run" request: the runner runs a job's points, and its replies fill in a report. The report is
 * valid at every moment, even if the run is stopped or fails. */
#pragma once

#include "common/result/report.h"
#include "program/client/client.h"

typedef enum {
    GX_OUTCOME_RUNNING,
    GX_OUTCOME_FINISHED,
    GX_OUTCOME_CANCELLED,
    GX_OUTCOME_REFUSED,
    GX_OUTCOME_FAILED,
} GxOutcome;

/* Returns the outcome that a "done" reply states. */
GxOutcome gx_outcome_of(const GxMessage *done);

/* What a reply added to the report. */
typedef enum {
    GX_CHANGE_NONE,
    GX_CHANGE_RESULT,
    GX_CHANGE_CURVE,
} GxRunChange;

/* Rows of an array, from `first` up to but excluding `end`, that the runner is to send back after
 * running the variant once. */
typedef struct {
    const char *name;
    guint64 first, end;
} GxFetch;

typedef struct GxRunRequest GxRunRequest;

typedef struct {
    /* Called after each reply; may be NULL. Once the outcome is known, it may free the request. */
    void (*changed)(GxRunRequest *self, gpointer data);
    /* Called with each array that arrives. `fetch` is an index into `fetches`. */
    void (*fetched)(const GxPoint *point, guint fetch, const GxArray *array, gpointer data);
    gpointer data;
    const GxFetch *fetches;
    guint n_fetches;
    gboolean only_skipped; /* run only the points that were skipped as too slow */
} GxRunRequestOptions;

struct GxRunRequest {
    GxReport *report;
    GxOutcome outcome;
    char *message; /* why the run was refused or failed; or NULL */
    guint n_done, n_total;
    guint n_only_estimated; /* once it has ended: the points that have an estimate, but are not done
                             */
    const GxPoint *current; /* the point being run, or NULL */
    GxRunChange change;     /* what the last reply added to the report */

    /*< private >*/
    GxClient *client;
    guint id;
    GxRunRequestOptions options;
};

/* Starts running the points of `report`, which gx_report_new() made from a plan. Keeps a reference
 * to the report. `client` must outlive the request. */
GxRunRequest *gx_run_request_start(GxClient *client, GxReport *report,
                                   const GxRunRequestOptions *options);

/* Asks the runner to stop. The outcome follows with its last reply. */
void gx_run_request_stop(GxRunRequest *self);

/* Cancels the request, if it is still running. */
void gx_run_request_free(GxRunRequest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxRunRequest, gx_run_request_free)
