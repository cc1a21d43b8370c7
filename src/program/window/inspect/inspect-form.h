/* The form on the Inspect page, which chooses the kernels and the launch to trace. It emits
 * "changed". */
#pragma once

#include "common/plan/plan.h"

#include <adwaita.h>

#define GX_TYPE_INSPECT_FORM (gx_inspect_form_get_type())
G_DECLARE_FINAL_TYPE(GxInspectForm, gx_inspect_form, GX, INSPECT_FORM, GtkBox)

/* Selects the job's operation, with its settings. NULL selects the Kernel page's code. */
void gx_inspect_form_set_job(GxInspectForm *self, const GxJob *job);

/* `variants` names one or two kernels, as `--variant` does. If `registers` is 0, the compiler's
 * count is used. */
void gx_inspect_form_choose_kernels(GxInspectForm *self, const char *variants, int registers);

/* Returns whether the Kernel page's code is selected. */
gboolean gx_inspect_form_wants_user_code(GxInspectForm *self);

/* Shows a text about a program's launch in place of the rows that would change a launch. NULL
 * brings those back. */
void gx_inspect_form_show_launch(GxInspectForm *self, const char *description);

/* Returns a new job with the form's values. If the Kernel page's code is selected, `user_job` is
 * that page's job, and otherwise NULL. */
GxJob *gx_inspect_form_new_job(GxInspectForm *self, const GxJob *user_job);

/* Returns the number of registers that the user typed, or 0 for the compiler's count. An invalid
 * number is marked, and counts as 0. */
gint64 gx_inspect_form_get_registers(GxInspectForm *self);

/* Shows the plan's messages, and the values of the inspected point as placeholders. `point` may be
 * NULL. */
void gx_inspect_form_show_plan(GxInspectForm *self, const GxPlan *plan, const GxPoint *point);
