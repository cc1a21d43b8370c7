/* The few fields that a lesson's step lets the user change. It emits "changed". */
#pragma once

#include "core/plan.h"
#include "lesson/lesson.h"

#include <adwaita.h>

#define GX_TYPE_STEP_CONTROLS (gx_step_controls_get_type())
G_DECLARE_FINAL_TYPE(GxStepControls, gx_step_controls, GX, STEP_CONTROLS, GtkBox)

/* The form borrows `step`, which may be NULL, until the next call. */
void gx_step_controls_show(GxStepControls *self, const GxStep *step);

/* Returns a copy of the step's job with the user's changes, or NULL if nothing is changed. */
GxJob *gx_step_controls_new_job(GxStepControls *self);

/* Shows the plan's messages beside their rows. `plan` may be NULL. */
void gx_step_controls_show_plan(GxStepControls *self, const GxPlan *plan);
