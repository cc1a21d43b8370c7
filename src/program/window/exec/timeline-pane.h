/* The timeline of a program's run, with its selected event and the buttons that act on that. The
 * signals are:
 *
 *   "selected"  the user has selected an event
 *   "changed"   the chart in view, or what is known of the selected launch, has changed */
#pragma once

#include "program/chart/draw/figure.h"
#include "program/window/exec/program-run.h"

#include <gtk/gtk.h>

#define GX_TYPE_TIMELINE_PANE (gx_timeline_pane_get_type())
G_DECLARE_FINAL_TYPE(GxTimelinePane, gx_timeline_pane, GX, TIMELINE_PANE, GtkBox)

/* Follows a run, and keeps a reference to it. NULL empties the pane. */
void gx_timeline_pane_set_run(GxTimelinePane *self, GxProgramRun *run);

/* Highlights the events of a line of the program's first source, or none for 0. */
void gx_timeline_pane_mark_line(GxTimelinePane *self, guint line);

/* Returns the selected event's line in the program's first source, or 0. */
guint gx_timeline_pane_get_line(GxTimelinePane *self);

/* Returns the number of the selected launch, from 1. If no launch is selected, the first becomes
 * so. Returns 0 if the run has none. */
guint gx_timeline_pane_choose_launch(GxTimelinePane *self);

/* Returns a new text of several lines about the selected event and its arguments. */
char *gx_timeline_pane_describe_selection(GxTimelinePane *self);

/* Returns the chart in view, which belongs to the pane, or NULL. */
const GxFigure *gx_timeline_pane_get_figure(GxTimelinePane *self);

/* Returns a new file name for that chart, without an extension. */
char *gx_timeline_pane_suggest_name(GxTimelinePane *self);
