/* Shows one step of a lesson: its text, and beside it first its question and then its chart. The
 * font is as large as fits. It emits "changed" when the chart changes or is revealed. */
#pragma once

#include "program/lesson/step-run.h"

#include <adwaita.h>

#define GX_TYPE_STEP_VIEW (gx_step_view_get_type())
G_DECLARE_FINAL_TYPE(GxStepView, gx_step_view, GX, STEP_VIEW, GtkWidget)

/* Shows the step, and runs it if `context` has a client. The view borrows both until the next call,
 * and `step` may be NULL. Pressing Allow adds the step's code to the allowed code in `context`. */
void gx_step_view_show(GxStepView *self, const GxLessonContext *context, const GxStep *step,
                       gboolean is_revealed);

/* Returns whether the step has a question or code to show before its chart. */
gboolean gx_step_view_can_conceal(GxStepView *self);
gboolean gx_step_view_is_revealed(GxStepView *self);
void gx_step_view_reveal(GxStepView *self, gboolean is_revealed);

/* Runs the step again, with the values in its form. */
void gx_step_view_replay(GxStepView *self);

/* These return NULL unless a chart is in view. The figure belongs to the view, and the caller frees
 * the experiment. */
const GxFigure *gx_step_view_get_figure(GxStepView *self);
GxExperiment *gx_step_view_capture(GxStepView *self);
