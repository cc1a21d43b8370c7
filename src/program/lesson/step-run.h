/* Produces the results of one step of a lesson. They come from a recording if there is no GPU and
 * one fits, and otherwise from running the step's command. */
#pragma once

#include "program/chart/views/view-table.h"
#include "program/client/requests/inspect-request.h"
#include "program/experiment/experiment.h"
#include "program/jobs/job-preparer.h"
#include "program/lesson/lesson-recording.h"
#include "program/lesson/step-values.h"

/* Where a lesson's steps run. A step's run holds a reference to the machine, and so keeps the
 * device. The rest must outlive the run. */
typedef struct {
    GxClient *client;
    GxMachine *machine;
    const GxDevice *device;
    const GxLessonRecording *recording; /* or NULL */
    GHashTable *allowed_code; /* the texts from gx_step_code() that may run; NULL allows all */
} GxLessonContext;

typedef struct GxStepRun GxStepRun;

/* Called from the main loop as results arrive. Once the run is done, it may free the run. */
typedef void (*GxStepRunFunc)(GxStepRun *run, gpointer data);

struct GxStepRun {
    const GxStep *step;
    GxJob *job; /* NULL if the step runs no job */
    gboolean is_done;
    gboolean is_recorded;
    gboolean needs_consent; /* nothing ran, because the user has not allowed the code */
    char *error_text;       /* why there is no chart, or only part of one; or NULL */
    GxPlan *plan;           /* or NULL */
    GxReport *report;       /* or NULL */
    GxInspection *inspections[2];
    GxStepValues *values; /* set once the run is done, unless it needs consent */

    /*< private >*/
    GxLessonContext context;
    gboolean is_changed; /* `job` is a variation of the step's */
    const GxView *view;
    guint n_kernels, start_source;
    GxJobPreparer *preparer;
    GxRunRequest *run_request;
    GxInspectRequest *inspect_request;
    GxStepRunFunc changed;
    gpointer data;
};

/* `job` is a variation of the step's job, with some controls changed; or NULL for the step as
 * written. `changed` is never called before this returns. */
GxStepRun *gx_step_run_start(const GxLessonContext *context, const GxStep *step, const GxJob *job,
                             GxStepRunFunc changed, gpointer data);

/* Cancels the run, if it is not done. */
void gx_step_run_free(GxStepRun *self);

/* Returns whether the step shows an output that can be played, painted on and zoomed into. */
gboolean gx_step_run_is_live(const GxStepRun *self);

/* These return a new chart and a new experiment, or NULL while there is nothing to show. */
GxFigure *gx_step_run_figure(const GxStepRun *self);
GxExperiment *gx_step_run_experiment(const GxStepRun *self);

/* Returns a sentence on how this run disagrees with the step's text (a missing value or a false
 * claim), or NULL. The caller frees it. */
char *gx_step_run_warning(const GxStepRun *self);

/* Returns a sentence that says that some of the text's figures are estimates, or NULL. */
const char *gx_step_run_remark(const GxStepRun *self);
