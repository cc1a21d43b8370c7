/* What stands beside the editor: the results, the console, the PTX, and other views of the code. It
 * emits "moved" when a line of the PTX is chosen. */
#pragma once

#include "app/results-view.h"
#include "client/compilation.h"

#define GX_TYPE_KERNEL_PANES (gx_kernel_panes_get_type())
G_DECLARE_FINAL_TYPE(GxKernelPanes, gx_kernel_panes, GX, KERNEL_PANES, GtkBox)

GxResultsView *gx_kernel_panes_get_results(GxKernelPanes *self);
GtkLabel *gx_kernel_panes_get_trouble(GxKernelPanes *self);

/* The job's headers, its changes to a built-in kernel, or the code that is made of its formula. */
void gx_kernel_panes_show_code(GxKernelPanes *self, GxJob *job);

/* `compilation` is done, or NULL. */
void gx_kernel_panes_show_listing(GxKernelPanes *self, const GxCompilation *compilation);

/* What the run printed. It comes to the front if there is nothing else to see of the run. */
void gx_kernel_panes_show_console(GxKernelPanes *self, const GxReport *report);

/* Marks the PTX that came from this line of the source. */
void gx_kernel_panes_link(GxKernelPanes *self, int line);

/* The line of the source that the chosen PTX came from, or 0. */
int gx_kernel_panes_get_source_line(GxKernelPanes *self);
