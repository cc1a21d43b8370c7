/* Draws an estimate's terms as bars, against the estimate, its range and any measured time. */
#pragma once

#include "program/chart/draw/plot.h"
#include "program/chart/why/cause.h"

/* The palette's series colour for the largest term. */
#define GX_LIMIT_COLOUR 4

/* Fills `area`, heading and axis included. `why` must have an estimate. Unless `beside` is NULL,
 * the axis is the same as when that is drawn beside `why`. */
void gx_term_bars_draw(GxCanvas *canvas, GxRect area, const GxWhy *why, const GxWhy *beside,
                       const char *heading);

/* Draws the tooltip of the term under the pointer, if any. Call it last, with the same area. */
void gx_term_bars_draw_tooltip(GxCanvas *canvas, GxRect area, const GxWhy *why);

/* Returns the height, in ems, at which the bars are comfortable to read. */
double gx_term_bars_height(const GxWhy *why);

/* Draws an estimate's bar with its range, from the plot's left edge and with its middle at `y`.
 * Returns the x at which the range ends. */
double gx_estimate_bar_draw(GxCanvas *canvas, const GxPlot *plot, const GxEstimate *estimate,
                            double y, double thickness, guint32 colour);
