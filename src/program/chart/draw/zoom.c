#include "program/chart/draw/zoom.h"

GxZoom gx_zoom_normalise(GxZoom zoom)
{
    gboolean x = zoom.right > zoom.left, y = zoom.top > zoom.bottom;
    return (GxZoom){x ? zoom.left : 0, x ? zoom.right : 1, y ? zoom.bottom : 0, y ? zoom.top : 1};
}

gboolean gx_zoom_equal(GxZoom a, GxZoom b)
{
    a = gx_zoom_normalise(a);
    b = gx_zoom_normalise(b);
    return a.left == b.left && a.right == b.right && a.bottom == b.bottom && a.top == b.top;
}

gboolean gx_zoom_is_whole(GxZoom zoom)
{
    return gx_zoom_equal(zoom, (GxZoom){0});
}

static void place(double *low, double *high, double start, double length)
{
    /* Zooming in and out again by the same steps must end at the whole, despite rounding. */
    gboolean whole = length > 1 - 1e-6;
    *low = whole ? 0 : CLAMP(start, 0, 1 - length);
    *high = whole ? 0 : MIN(*low + length, 1);
}

static void magnify(double *low, double *high, double at, double factor)
{
    double before = *high - *low, after = MAX(before / factor, GX_DEEPEST_ZOOM);
    place(low, high, *low + at * (before - after), after);
}

GxZoom gx_zoom_about(GxZoom zoom, double x, double y, double x_factor, double y_factor)
{
    zoom = gx_zoom_normalise(zoom);
    magnify(&zoom.left, &zoom.right, x, x_factor);
    magnify(&zoom.bottom, &zoom.top, y, y_factor);
    return zoom;
}

GxZoom gx_zoom_pan(GxZoom zoom, double x, double y)
{
    zoom = gx_zoom_normalise(zoom);
    double width = zoom.right - zoom.left, height = zoom.top - zoom.bottom;
    place(&zoom.left, &zoom.right, zoom.left + x * width, width);
    place(&zoom.bottom, &zoom.top, zoom.bottom + y * height, height);
    return zoom;
}

void gx_zoom_locate(GxZoom zoom, double *x, double *y)
{
    zoom = gx_zoom_normalise(zoom);
    *x = zoom.left + *x * (zoom.right - zoom.left);
    *y = zoom.bottom + *y * (zoom.top - zoom.bottom);
}
