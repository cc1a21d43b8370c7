/* Produces the results of one step of a lesson. They come from a recording if there is no GPU and
 * one fits, and otherwise from running the step's command. */
#pragma once

#include "chart/views.h"
#include "client/compilation.h"
#include "client/inquiry.h"
#include "experiment/experiment.h"
#include "lesson/figures.h"
#include "lesson/tape.h"

/* Where a lesson's steps run. Everything that it points to must outlive the step's run. */
typedef struct {
    GxClient *client;
    GxMachine *machine;
    const GxDevice *device;
    const GxTape *tape;  /* or NULL */
    GHashTable *allowed; /* the texts from gx_step_code() that may run; NULL allows all */
} GxVenue;

typedef struct GxPerformance GxPerformance;

/* Called from the main loop as results arrive. Once the run is done, it may free the run. */
typedef void (*GxPerformanceFunc)(GxPerformance *performance, gpointer data);

struct GxPerformance {
    const GxStep *step;
    GxJob *job; /* NULL if the step runs no job */
    gboolean is_done;
    gboolean is_recorded;
    gboolean needs_consent; /* nothing ran, because the user has not allowed the code */
    char *trouble;          /* why there is no chart, or only part of one; or NULL */
    GxPlan *plan;           /* or NULL */
    GxReport *report;       /* or NULL */
    GxInspection *sides[2];
    GxFigures *figures; /* set once the run is done, unless it needs consent */

    /*< private >*/
    GxVenue venue;
    gboolean is_changed;
    GxView view;
    guint n_sides, start_source;
    GxCompilation *compilation;
    GCancellable *reading;
    GxExecution *execution;
    GxInquiry *inquiry;
    GxPerformanceFunc changed;
    gpointer data;
};

/* `job` is a variation of the step's job, with some controls changed; or NULL for the step as
 * written. `changed` is never called before this returns. */
GxPerformance *gx_performance_start(const GxVenue *venue, const GxStep *step, const GxJob *job,
                                    GxPerformanceFunc changed, gpointer data);

/* Cancels the run, if it is not done. */
void gx_performance_free(GxPerformance *self);

/* Returns whether the step shows an output that can be played, painted on and zoomed into. */
gboolean gx_performance_is_live(const GxPerformance *self);

/* These return a new chart and a new experiment, or NULL while there is nothing to show. */
GxFigure *gx_performance_figure(const GxPerformance *self);
GxExperiment *gx_performance_experiment(const GxPerformance *self);

/* Returns a sentence on how this run disagrees with the step's text (a missing value or a false
 * claim), or NULL. The caller frees it. */
char *gx_performance_caveat(const GxPerformance *self);
