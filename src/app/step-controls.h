/* The few controls that a lesson's step offers. It emits "changed". */
#pragma once

#include "core/plan.h"
#include "lesson/lesson.h"

#include <adwaita.h>

#define GX_TYPE_STEP_CONTROLS (gx_step_controls_get_type())
G_DECLARE_FINAL_TYPE(GxStepControls, gx_step_controls, GX, STEP_CONTROLS, GtkBox)

/* The step must last until the next call. It may be NULL. */
void gx_step_controls_show(GxStepControls *self, const GxStep *step);

/* The step's job with what has been typed, or NULL while that is as the step has it. */
GxJob *gx_step_controls_new_job(GxStepControls *self);

/* `plan` may be NULL. */
void gx_step_controls_show_plan(GxStepControls *self, const GxPlan *plan);
