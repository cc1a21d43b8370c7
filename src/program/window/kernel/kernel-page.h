/* The page on which users write, compile and run their own code. It emits "checked" when the result
 * of gx_kernel_page_new_job() or gx_kernel_page_get_launch() may have changed. */
#pragma once

#include "program/window/exec/program-run.h"
#include "program/window/page/run-page.h"

#define GX_TYPE_KERNEL_PAGE (gx_kernel_page_get_type())
G_DECLARE_FINAL_TYPE(GxKernelPage, gx_kernel_page, GX, KERNEL_PAGE, GxRunPage)

/* Opens a copy of a variant, or the body of a formula, with the job's settings. It asks first if
 * there are unsaved edits. */
void gx_kernel_page_edit(GxKernelPage *self, const GxOperation *operation, const char *variant,
                         const GxJob *job);

/* Opens one of gx_example_programs, after asking likewise. */
void gx_kernel_page_open_example(GxKernelPage *self, const char *name);

/* Returns whether Run would run the text as a whole program, and not one of its kernels. */
gboolean gx_kernel_page_has_program(GxKernelPage *self);

/* Returns the program's last run, which belongs to the page, or NULL. Sets `launch` to the selected
 * launch or else the first, from 1, or to 0 if there is none; and `description` to a new text about
 * that launch. */
GxProgramRun *gx_kernel_page_get_launch(GxKernelPage *self, guint *launch, char **description);

/* Returns a new job with the code and the form's values. If the code cannot run yet, returns NULL
 * and sets `reason`, which the caller frees. */
GxJob *gx_kernel_page_new_job(GxKernelPage *self, char **reason);

/* If the last run of this code showed that the point deserves no estimate, returns the reason,
 * which the caller frees. Otherwise returns NULL. */
char *gx_kernel_page_why_no_estimate(GxKernelPage *self, const GxPoint *point);

/* Returns whether an experiment has the user's code. Only this page opens those, since it shows the
 * code before it runs it. */
gboolean gx_kernel_page_accepts(const GxExperiment *experiment);
