/* The few fields that a lesson's step lets the user change. It emits "changed". */
#pragma once

#include "program/lesson/lesson.h"

#include <adwaita.h>

#define GX_TYPE_STEP_FORM (gx_step_form_get_type())
G_DECLARE_FINAL_TYPE(GxStepForm, gx_step_form, GX, STEP_FORM, GtkBox)

/* The form borrows `step`, which may be NULL, until the next call. */
void gx_step_form_show(GxStepForm *self, const GxStep *step);

/* Returns a copy of the step's job with the user's changes, or NULL if nothing is changed. */
GxJob *gx_step_form_new_job(GxStepForm *self);
