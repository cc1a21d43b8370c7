/* The chart of a program's run: a row for the host's calls, and one for each stream. The figure's
 * zoom selects the times. The item under the pointer has rank 1, and holds the event's index. */
#pragma once

#include "program/chart/draw/figure.h"
#include "program/chart/timeline/timeline.h"

/* Returns a new figure of the report as it is now, zoomed to the GPUs' work. */
GxFigure *gx_timeline_figure(GxExecReport *report);

/* The same for a timeline, of which it keeps a reference. `selected` is an event or GX_NO_EVENT,
 * and is drawn with its link between call and work. On the screen, the events of `marked_line` in
 * the first source are highlighted, unless that is 0. */
GxFigure *gx_timeline_figure_with_selection(GxTimeline *timeline, guint selected,
                                            guint marked_line);
