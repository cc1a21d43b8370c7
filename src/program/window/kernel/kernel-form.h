/* The form on the Kernel page, which says how to launch the editor's code. Its rows follow the
 * kernel's signature, or the operation that the code is checked against. An empty row stands for
 * its grey placeholder. It emits "changed". */
#pragma once

#include "common/plan/plan.h"

#include <adwaita.h>

#define GX_TYPE_KERNEL_FORM (gx_kernel_form_get_type())
G_DECLARE_FINAL_TYPE(GxKernelForm, gx_kernel_form, GX, KERNEL_FORM, GtkBox)

/* The texts that the user has typed, by field. The object belongs to the form. Setting it replaces
 * all of them, and `typed` may be NULL. */
JsonObject *gx_kernel_form_get_typed(GxKernelForm *self);
void gx_kernel_form_set_typed(GxKernelForm *self, JsonObject *typed);

/* Sets the fields of the job that decide which headers are read: its operation and its include
 * folders. Relative folders are resolved against the folder of `file`, which may be NULL. */
void gx_kernel_form_choose_headers(GxKernelForm *self, GxJob *job, const char *file);

/* Updates the form's rows for the job's code and signature, and then copies the form's values into
 * the job. `kernels` lists the kernels in the job's file. */
void gx_kernel_form_complete(GxKernelForm *self, GxJob *job, const char *const *kernels);

/* Shows the plan's messages beside their rows. Returns the plan's error if no row can show it, and
 * otherwise NULL. `plan` may be NULL. */
const char *gx_kernel_form_show_plan(GxKernelForm *self, const GxPlan *plan);
