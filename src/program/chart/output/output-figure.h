/* The figure that shows a run's arrays, in the style of their kind of output. Finished results,
 * live frames and races are all lists of panels, so the same code draws them. */
#pragma once

#include "program/chart/draw/figure.h"
#include "program/chart/output/output-data.h"
#include "program/chart/output/output-zoom.h"

/* Returns a new figure with a title and a note; the caller sets its caption. The panels are copied.
 * They all have one kind of output, which is drawn from previews.
 *
 * For a field that evolves, `range` fixes the colours (or a line's y axis), and the start is then
 * not drawn beside the field. Otherwise it is NULL. */
GxFigure *gx_output_figure(const GxOutputPanel *panels, guint count, const GxRange *range);

/* Returns the range of values that suits a field that evolves from `start`, which may be NULL. */
GxRange gx_output_range_from(const GxPoint *point, const GxPreview *start);
