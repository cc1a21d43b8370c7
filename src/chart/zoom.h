/* The part of a figure's data that is shown. */
#pragma once

#include <glib.h>

/* Shares of the full range of each axis: x from the left, y from the bottom. An axis whose two
 * members are equal is shown whole, so all zeros means not zoomed. */
typedef struct {
    double left, right, bottom, top;
} GxZoom;

/* The least share of an axis that can be shown. */
#define GX_DEEPEST_ZOOM 1e-10

gboolean gx_zoom_is_whole(GxZoom zoom);
gboolean gx_zoom_equal(GxZoom a, GxZoom b);

/* The same, with 0 and 1 for an axis that is shown whole. */
GxZoom gx_zoom_spell_out(GxZoom zoom);

/* In the rest, x and y are shares of what is shown now. Nothing outside the full range is shown. */

/* Magnifies each axis by its factor, keeping (x, y) where it is. */
GxZoom gx_zoom_about(GxZoom zoom, double x, double y, double x_factor, double y_factor);

/* Moves what is shown to the right and upwards. */
GxZoom gx_zoom_pan(GxZoom zoom, double x, double y);

/* Turns them into shares of the full range. */
void gx_zoom_locate(GxZoom zoom, double *x, double *y);
