/* One step of a lesson: its words, and beside them first its question and then its chart. The type
 * is as large as fits. It emits "changed" when the chart does, or is revealed. */
#pragma once

#include "lesson/performance.h"

#include <adwaita.h>

#define GX_TYPE_STEP_VIEW (gx_step_view_get_type())
G_DECLARE_FINAL_TYPE(GxStepView, gx_step_view, GX, STEP_VIEW, GtkWidget)

/* Plays the step, unless the venue has no client yet. Both must last until the next call, and the
 * step may be NULL. Pressing Allow adds to the venue's `allowed`. */
void gx_step_view_show(GxStepView *self, const GxVenue *venue, const GxStep *step,
                       gboolean is_revealed);

/* Whether the step has a question or code to show before its chart. */
gboolean gx_step_view_can_conceal(GxStepView *self);
gboolean gx_step_view_is_revealed(GxStepView *self);
void gx_step_view_reveal(GxStepView *self, gboolean is_revealed);

/* Plays it again, with what is in its controls. */
void gx_step_view_replay(GxStepView *self);

/* These give NULL unless a chart is in view. */
const GxFigure *gx_step_view_get_figure(GxStepView *self);
GxExperiment *gx_step_view_capture(GxStepView *self);
