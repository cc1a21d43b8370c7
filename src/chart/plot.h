/* The furniture around data: panels that share their axes, headings, and the box of values under
 * the pointer. */
#pragma once

#include "chart/axis.h"
#include "chart/canvas.h"

#define GX_MAX_PANELS 4

typedef struct {
    GxRect rect;
    const GxAxis *x, *y;
} GxPlot;

double gx_plot_x(const GxPlot *plot, double value);
double gx_plot_y(const GxPlot *plot, double value);

/* How many ticks the y axis of panels in `area` has room for. */
double gx_plot_y_room(const GxCanvas *canvas, GxRect area);

/* Narrows both axes to the figure's zoom, with fresh round ticks. Call it before
 * gx_plot_arrange(), with the same area and count. */
void gx_plot_zoom(const GxCanvas *canvas, GxRect area, GxAxis *x, GxAxis *y, guint count);

/* Keeps what is drawn next inside the plot, until cairo_restore(). */
void gx_plot_clip(GxCanvas *canvas, const GxPlot *plot);

/* Divides `area` into panels side by side, and draws their grids, ticks and titles. */
void gx_plot_arrange(GxCanvas *canvas, GxRect area, const GxAxis *x, const GxAxis *y, GxPlot *plots,
                     guint count);

/* The grid lines and ticks of the x axis alone, with its title below. */
void gx_plot_draw_x_axis(GxCanvas *canvas, const GxPlot *plot);

/* Stands on the top edge of `rect`. A recording's heading carries a badge. */
void gx_plot_heading(GxCanvas *canvas, GxRect rect, const char *text, gboolean recorded);

#define GX_HEADING_EMS 1.9
#define GX_X_AXIS_EMS 3.1

/* A sentence in the middle of an area that has nothing to draw. */
void gx_plot_placeholder(GxCanvas *canvas, GxRect rect, const char *text);

typedef struct {
    GxPen pen;
    const char *label;
    GxText value;
} GxTipRow;

/* `rows` is a GArray of GxTipRow. */
void gx_plot_tip(GxCanvas *canvas, const char *title, const GArray *rows);
