/* Run and Stop, and the progress of a run, whose results it passes to a view as they arrive. It
 * emits "chart-changed" when the view comes to show another report, and "ended" after a run. */
#pragma once

#include "program/window/results/results-view.h"

#define GX_TYPE_RUN_BAR (gx_run_bar_get_type())
G_DECLARE_FINAL_TYPE(GxRunBar, gx_run_bar, GX, RUN_BAR, GtkBox)

/* Gives the page its actions under "experiment": stop, run-skipped, and its own, which include run
 * and are disabled during a run. `trouble` is for what went wrong. */
void gx_run_bar_bind(GxRunBar *self, GtkWidget *page, GxResultsView *results, GtkLabel *trouble,
                     const GActionEntry *entries, int n_entries);
GActionGroup *gx_run_bar_get_actions(GxRunBar *self);

/* The client must outlive the bar. */
void gx_run_bar_set_client(GxRunBar *self, GxClient *client, GxMachine *machine);

/* Whether Run can be pressed, and what is said beside it until it is. */
void gx_run_bar_set_ready(GxRunBar *self, gboolean is_ready, const char *text);

/* What to offer a plan with. It may be NULL. */
GxText gx_run_bar_describe(const GxPlan *plan, gboolean is_reading);

void gx_run_bar_start(GxRunBar *self, GxReport *report);

/* Has another machine run when those before it have, and shows its results beside theirs. */
void gx_run_bar_add_turn(GxRunBar *self, GxClient *client, GxReport *report);

/* Ends a run at once, and has the view show the experiment's results. */
void gx_run_bar_restore(GxRunBar *self, const GxExperiment *experiment);

gboolean gx_run_bar_is_running(GxRunBar *self);

/* Of the last run, or NULL. The view keeps its earlier one if a user's code gave no result. */
GxReport *gx_run_bar_get_report(GxRunBar *self);
