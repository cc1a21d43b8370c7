/* Draws one row of a timeline. Events that are too narrow to see are gathered by the pixel, so the
 * amount that is drawn depends on the width, and not on the number of events. */
#pragma once

#include "program/chart/draw/plot.h"
#include "program/chart/timeline/timeline.h"

/* The rectangle of `plot` is the row's. */
typedef struct {
    const GxTimeline *timeline;
    const GxTimelineRow *row;
    GxPlot plot;
    guint marked_line; /* the events of this line of the first source are highlighted; or 0 */
} GxTimelineLane;

void gx_timeline_lane_draw(const GxTimelineLane *lane, GxCanvas *canvas);

/* Returns the bar of one of the row's events. It is cut off a little outside the plot. */
GxRect gx_timeline_lane_bar(const GxTimelineLane *lane, const GxCanvas *canvas,
                            const GxExecEvent *event);
