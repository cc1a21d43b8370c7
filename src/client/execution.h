/* A job under way. The runner's messages fill a report, which stays whole whatever happens next. */
#pragma once

#include "client/client.h"
#include "core/report.h"

typedef enum {
    GX_OUTCOME_RUNNING,
    GX_OUTCOME_FINISHED,
    GX_OUTCOME_CANCELLED,
    GX_OUTCOME_REFUSED,
    GX_OUTCOME_FAILED,
} GxOutcome;

GxOutcome gx_outcome_of(const GxMessage *done);

typedef enum {
    GX_NEWS_NONE,
    GX_NEWS_RESULT,
    GX_NEWS_CURVE,
} GxNews;

/* Rows of an array, from `first` up to `end`, to bring back after one application. */
typedef struct {
    const char *name;
    guint64 first, end;
} GxFetch;

typedef struct GxExecution GxExecution;

typedef struct {
    /* Something happened. When the outcome is known, this may free the execution. */
    void (*changed)(GxExecution *execution, gpointer data);
    /* `fetch` counts in `fetches`. */
    void (*fetched)(const GxPoint *point, guint fetch, const GxArray *array, gpointer data);
    gpointer data;
    const GxFetch *fetches;
    guint n_fetches;
    gboolean only_skipped; /* run just the points that were skipped for their length */
} GxExecutionOptions;

struct GxExecution {
    GxReport *report;
    GxOutcome outcome;
    char *message; /* why it was refused or failed */
    guint n_done, n_total;
    const GxPoint *current; /* the point being run, or NULL */
    GxNews news;            /* what the last change added to the report */

    /*< private >*/
    GxClient *client;
    guint id;
    GxExecutionOptions options;
};

/* Runs the points of a report that gx_report_new() made from a plan. */
GxExecution *gx_execution_start(GxClient *client, GxReport *report,
                                const GxExecutionOptions *options);
void gx_execution_stop(GxExecution *execution);

/* Runs the main loop until the outcome is known. */
void gx_execution_wait(GxExecution *execution);

/* Stops it too. */
void gx_execution_free(GxExecution *execution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExecution, gx_execution_free)
