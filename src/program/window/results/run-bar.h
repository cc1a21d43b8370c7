/* The Run and Stop buttons, with a line of status and a progress bar. The buttons activate the
 * page's actions, and a GxRunController tells the bar what to show. */
#pragma once

#include "program/client/requests/run-request.h"

#include <gtk/gtk.h>

#define GX_TYPE_RUN_BAR (gx_run_bar_get_type())
G_DECLARE_FINAL_TYPE(GxRunBar, gx_run_bar, GX, RUN_BAR, GtkBox)

/* Returns whether the button on show has the focus. */
gboolean gx_run_bar_has_focus(GxRunBar *self);

/* Shows Stop during a run, and otherwise Run. With `takes_focus`, that button gets the focus. */
void gx_run_bar_set_running(GxRunBar *self, gboolean is_running, gboolean takes_focus);

/* Shows a text, with an empty progress bar. */
void gx_run_bar_show_text(GxRunBar *self, const char *text);

/* Shows a text, with a share from 0 to 1. NAN moves a bar that stands for an unknown share. */
void gx_run_bar_show_share(GxRunBar *self, const char *text, double share);

/* Replaces the tooltips, which are about an experiment, by these for the buttons alone. */
void gx_run_bar_set_tooltips(GxRunBar *self, const char *run, const char *stop);

void gx_run_bar_show_progress(GxRunBar *self, const GxRunRequest *request);

/* Returns the text to show before a plan is run. `plan` is NULL if none could be made. */
GxText gx_run_bar_describe(const GxPlan *plan, gboolean is_reading);
