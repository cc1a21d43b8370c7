/* What the Inspect page is to look at. It emits "changed". */
#pragma once

#include "core/plan.h"

#include <adwaita.h>

#define GX_TYPE_INSPECT_FORM (gx_inspect_form_get_type())
G_DECLARE_FINAL_TYPE(GxInspectForm, gx_inspect_form, GX, INSPECT_FORM, GtkBox)

/* Chooses the job's operation, with its settings; or for NULL the Kernel page's code. */
void gx_inspect_form_take(GxInspectForm *self, const GxJob *job);

/* One or two, as `--variant` takes them. With 0 registers, the compiler's count. */
void gx_inspect_form_choose_kernels(GxInspectForm *self, const char *variants, int registers);
gboolean gx_inspect_form_wants_own(GxInspectForm *self);

/* `own` is the Kernel page's, if that is wanted. */
GxJob *gx_inspect_form_new_job(GxInspectForm *self, const GxJob *own);

/* 0 for the compiler's figure. */
gint64 gx_inspect_form_get_registers(GxInspectForm *self);

/* `point` is the one that is inspected, or NULL. */
void gx_inspect_form_show_plan(GxInspectForm *self, const GxPlan *plan, const GxPoint *point);
