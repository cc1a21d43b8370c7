/* A zoom is the part of a figure's data that is shown. */
#pragma once

#include <glib.h>

/* Fractions of the full range of each axis: x from the left, y from the bottom. An axis whose two
 * members are equal is shown whole, so all zeros means not zoomed. */
typedef struct {
    double left, right, bottom, top;
} GxZoom;

/* The smallest fraction of an axis that can be shown. */
#define GX_DEEPEST_ZOOM 1e-10

gboolean gx_zoom_is_whole(GxZoom zoom);
gboolean gx_zoom_equal(GxZoom a, GxZoom b);

/* Returns the same zoom, with 0 and 1 for an axis that is shown whole. */
GxZoom gx_zoom_normalise(GxZoom zoom);

/* In the functions below, x and y are fractions of what is shown now. The result never leaves the
 * full range. */

/* Magnifies each axis by its factor, keeping (x, y) where it is. */
GxZoom gx_zoom_about(GxZoom zoom, double x, double y, double x_factor, double y_factor);

/* Moves the visible part right by x and up by y. */
GxZoom gx_zoom_pan(GxZoom zoom, double x, double y);

/* Converts x and y to fractions of the full range. */
void gx_zoom_locate(GxZoom zoom, double *x, double *y);
