/* Shows reports as a chart and a table, and lets the user choose the view and the size, and pin a
 * run to compare with the next. */
#pragma once

#include "program/chart/draw/figure.h"
#include "program/client/client.h"
#include "program/experiment/experiment.h"

#include <adwaita.h>

#define GX_TYPE_RESULTS_VIEW (gx_results_view_get_type())
G_DECLARE_FINAL_TYPE(GxResultsView, gx_results_view, GX, RESULTS_VIEW, AdwBin)

/* The Output view plays through this client, which is borrowed. NULL, as during a run, makes it a
 * still picture. */
void gx_results_view_set_client(GxResultsView *self, GxClient *client);

/* Sets what is shown until there is a report. */
void gx_results_view_set_placeholder(GxResultsView *self, const char *icon, const char *title,
                                     const char *description);

/* Makes the next run open in the view of this name. The string is borrowed until then, and may be
 * NULL. */
void gx_results_view_set_next_view(GxResultsView *self, const char *view);

/* Shows the report. Call it again when the report has
 * changed. */
void gx_results_view_show(GxResultsView *self, GxReport *report);

/* Returns a new experiment with `job` and copies of the reports on show, which another thread may
 * read. */
GxExperiment *gx_results_view_capture(GxResultsView *self, GxJob *job);

/* Replaces the runs on show by the experiment's, if it has any. */
void gx_results_view_restore(GxResultsView *self, const GxExperiment *experiment);

/* These return the newest report and the chart, which belong to the view; or NULL until there is a
 * report. */
GxReport *gx_results_view_get_report(GxResultsView *self);
const GxFigure *gx_results_view_get_figure(GxResultsView *self);

/* Returns a file name for an export, without an extension. The caller frees it. */
char *gx_results_view_suggest_name(GxResultsView *self);

/* Adds another machine's run of the newest experiment. Call gx_results_view_show() when that report
 * has changed. */
void gx_results_view_show_beside(GxResultsView *self, GxReport *report);
gboolean gx_results_view_has(GxResultsView *self, const GxReport *report);
