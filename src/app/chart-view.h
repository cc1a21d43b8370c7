/* A figure on screen, with the values under the pointer.
 *
 * The wheel zooms about the pointer (x alone with Shift, y alone with Control), a drag pans, and a
 * double click shows the whole; so do the keys +, −, 0 and the arrows. With Shift the
 * arrows move a pointer, and Enter clicks. Its signals:
 *
 *   "zoomed"                       the user has changed the zoom
 *   "size-picked", "block-picked"  a click on a size, or on a block
 *   "item-picked", "item-rested"   a click on another item, or a pause of the pointer on it
 *   "painted" (double x, double y) in paint mode, a press or a drag of the primary button, at
 *                                  these shares of the full range, from the left and the bottom */
#pragma once

#include "chart/figure.h"

#include <adwaita.h>

#define GX_TYPE_CHART_VIEW (gx_chart_view_get_type())
G_DECLARE_FINAL_TYPE(GxChartView, gx_chart_view, GX, CHART_VIEW, GtkDrawingArea)

/* Takes the figure, and gives it the zoom that the view has. */
void gx_chart_view_set_figure(GxChartView *self, GxFigure *figure);

/* NULL before the first is set. */
const GxFigure *gx_chart_view_get_figure(GxChartView *self);

GxShape gx_chart_view_get_pointed_size(GxChartView *self);
GxShape gx_chart_view_get_pointed_block(GxChartView *self);
GxShape gx_chart_view_get_pointed_item(GxChartView *self);

/* Until the pointer moves again. */
void gx_chart_view_stop_pointing(GxChartView *self);

/* Setting it does not emit "zoomed". */
GxZoom gx_chart_view_get_zoom(GxChartView *self);
void gx_chart_view_set_zoom(GxChartView *self, GxZoom zoom);

/* As the keys do: magnifies about the middle, or shows the whole for a factor of 0. */
void gx_chart_view_magnify(GxChartView *self, double factor);

/* In paint mode, the other buttons still pan. */
void gx_chart_view_set_paintable(GxChartView *self, gboolean paintable);
gboolean gx_chart_view_is_paintable(GxChartView *self);

/* Where the data was drawn last, in the widget's pixels. */
GxRect gx_chart_view_get_plot(GxChartView *self);
