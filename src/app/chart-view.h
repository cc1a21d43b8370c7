/* A figure on screen, with the values under the pointer. A click on a size emits "size-picked". */
#pragma once

#include "chart/figure.h"

#include <adwaita.h>

#define GX_TYPE_CHART_VIEW (gx_chart_view_get_type())
G_DECLARE_FINAL_TYPE(GxChartView, gx_chart_view, GX, CHART_VIEW, GtkDrawingArea)

/* Takes the figure. */
void gx_chart_view_set_figure(GxChartView *self, GxFigure *figure);

/* NULL before the first is set. */
const GxFigure *gx_chart_view_get_figure(GxChartView *self);

GxShape gx_chart_view_get_pointed_size(GxChartView *self);
