/* How to launch the editor's code: rows that follow its signature, or the operation that it is
 * checked as. An empty row stands for what it shows in grey. It emits "changed". */
#pragma once

#include "core/plan.h"

#include <adwaita.h>

#define GX_TYPE_KERNEL_FORM (gx_kernel_form_get_type())
G_DECLARE_FINAL_TYPE(GxKernelForm, gx_kernel_form, GX, KERNEL_FORM, GtkBox)

/* What has been typed, by field. Setting it replaces all of it; `typed` may be NULL. */
JsonObject *gx_kernel_form_get_typed(GxKernelForm *self);
void gx_kernel_form_set_typed(GxKernelForm *self, JsonObject *typed);

void gx_kernel_form_set(GxKernelForm *self, const char *field, const char *text);

/* Gives the job what settles which headers are read: its operation and its further folders. Those
 * count from the folder of `file`, which may be NULL. */
void gx_kernel_form_choose_headers(GxKernelForm *self, GxJob *job, const char *file);

/* Gives the form the rows for the job's code and signature, and then the job the form's values.
 * `kernels` are the names of those in its file. */
void gx_kernel_form_complete(GxKernelForm *self, GxJob *job, const char *const *kernels);

/* Gives the plan's refusal if no row is there to show it, or else NULL. `plan` may be NULL. */
const char *gx_kernel_form_show_plan(GxKernelForm *self, const GxPlan *plan);
