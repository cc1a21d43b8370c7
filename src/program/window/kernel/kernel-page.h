/* The page on which users write, compile and run code of their own. */
#pragma once

#include "program/window/results/run-bar.h"

#define GX_TYPE_KERNEL_PAGE (gx_kernel_page_get_type())
G_DECLARE_FINAL_TYPE(GxKernelPage, gx_kernel_page, GX, KERNEL_PAGE, AdwBin)

/* The client must outlive the page. */
void gx_kernel_page_set_device(GxKernelPage *self, GxClient *client, GxMachine *machine,
                               const GxDevice *device);

/* These three ask first if there are unsaved edits. */
void gx_kernel_page_open(GxKernelPage *self, const char *path);

/* Takes an experiment that has code. */
void gx_kernel_page_adopt(GxKernelPage *self, GxExperiment *saved);

/* Opens a copy of a variant, or the body of a formula, with the job's settings. */
void gx_kernel_page_edit(GxKernelPage *self, const GxOperation *operation, const char *variant,
                         const GxJob *job);

/* The code and the form as a job, or NULL with the reason. "checked" is emitted when that may have
 * changed. */
GxJob *gx_kernel_page_new_job(GxKernelPage *self, char **reason);

/* The same for saving, whether or not it could run. */
GxJob *gx_kernel_page_capture_job(GxKernelPage *self);

/* The file that has the text as it is now, or NULL. */
const char *gx_kernel_page_get_path(GxKernelPage *self);
/* The file that the editor has open, edited or not; or NULL. */
const char *gx_kernel_page_get_file(GxKernelPage *self);

GxRunBar *gx_kernel_page_get_bar(GxKernelPage *self);
GxResultsView *gx_kernel_page_get_results(GxKernelPage *self);
