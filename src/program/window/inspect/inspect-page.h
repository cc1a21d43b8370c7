/* The page that traces a kernel, and follows its controls as they change. It emits "chart-changed".
 */
#pragma once

#include "program/window/kernel/kernel-page.h"

#define GX_TYPE_INSPECT_PAGE (gx_inspect_page_get_type())
G_DECLARE_FINAL_TYPE(GxInspectPage, gx_inspect_page, GX, INSPECT_PAGE, AdwBin)

/* The function is called when the user's code is first wanted. */
GxInspectPage *gx_inspect_page_new(GxKernelPage *(*need_kernel_page)(gpointer data), gpointer data);

/* The client must outlive the page. */
void gx_inspect_page_set_device(GxInspectPage *self, GxClient *client, GxMachine *machine,
                                const GxDevice *device);

/* Turns to the Kernel page's code for NULL. Turns to an experiment, unless that is the one that it
 * last turned to. */
void gx_inspect_page_follow(GxInspectPage *self, const GxJob *experiment);

/* NULL while nothing is inspected. */
GxExperiment *gx_inspect_page_capture(GxInspectPage *self);

/* For an inspection of built-in kernels. */
void gx_inspect_page_restore(GxInspectPage *self, const GxExperiment *experiment);

/* run, check-all and stop. */
GActionGroup *gx_inspect_page_get_actions(GxInspectPage *self);

/* NULL while there is none. */
const GxFigure *gx_inspect_page_get_figure(GxInspectPage *self);
char *gx_inspect_page_suggest_name(GxInspectPage *self);
