/* One step being played: taken from a recording where there is no GPU, and otherwise run. */
#pragma once

#include "chart/views.h"
#include "client/compilation.h"
#include "client/inquiry.h"
#include "experiment/experiment.h"
#include "lesson/figures.h"
#include "lesson/tape.h"

/* All of it must outlive the performance. */
typedef struct {
    GxClient *client;
    GxMachine *machine;
    const GxDevice *device;
    const GxTape *tape;  /* or NULL */
    GHashTable *allowed; /* the texts from gx_step_code() that may run; NULL lets any */
} GxVenue;

typedef struct GxPerformance GxPerformance;

/* Called from the main loop as results arrive. Once the performance is done, it may free it. */
typedef void (*GxPerformanceFunc)(GxPerformance *performance, gpointer data);

struct GxPerformance {
    const GxStep *step;
    GxJob *job; /* NULL for a step that has none */
    gboolean is_done;
    gboolean is_recorded;
    gboolean needs_consent; /* it is done, because its code may not run */
    char *trouble;          /* why it has no chart, or only part of one; or NULL */
    GxPlan *plan;           /* or NULL */
    GxReport *report;       /* or NULL */
    GxInspection *sides[2];
    GxFigures *figures; /* once it is done, unless it needs consent */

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

/* `job` is the step's own with some of its controls changed, or NULL for the step as it is. */
GxPerformance *gx_performance_start(const GxVenue *venue, const GxStep *step, const GxJob *job,
                                    GxPerformanceFunc changed, gpointer data);

/* Stops it too. */
void gx_performance_free(GxPerformance *self);

/* Whether it shows an output that can be played, painted and zoomed into. */
gboolean gx_performance_is_live(const GxPerformance *self);

/* These give NULL while there is nothing to show. */
GxFigure *gx_performance_figure(const GxPerformance *self);
GxExperiment *gx_performance_experiment(const GxPerformance *self);

/* What is amiss with the step's text in this performance, or NULL. */
char *gx_performance_caveat(const GxPerformance *self);
