#include "program/chart/output/output-zoom.h"

#include <math.h>

static void cover(guint64 count, double from, double to, guint64 *first, guint64 *length)
{
    *first = MIN((guint64)floor(from * (double)count), count - 1);
    *length = CLAMP((guint64)ceil(to * (double)count), *first + 1, count) - *first;
}

GxRegion gx_output_region(const GxPoint *point, guint array, GxZoom zoom)
{
    GxExtent extent = gx_array_extent(point, array);
    GxRegion region = {0};
    zoom = gx_zoom_normalise(zoom);
    cover(extent.columns, zoom.left, zoom.right, &region.column, &region.columns);
    cover(extent.rows, 1 - zoom.top, 1 - zoom.bottom, &region.row, &region.rows);
    return region;
}

GxRect gx_output_plane(const GxPoint *point)
{
    double width = gx_point_value(point, point->operation->plane.width)->number,
           height = width * (double)point->size.n[0] / (double)point->size.n[1];
    return (GxRect){gx_point_value(point, point->operation->plane.x)->number - width / 2,
                    gx_point_value(point, point->operation->plane.y)->number + height / 2, width,
                    height};
}

JsonObject *gx_output_plane_values(const GxPoint *point, GxZoom zoom)
{
    GxRect plane = gx_output_plane(point);
    JsonObject *values = json_object_new();
    zoom = gx_zoom_normalise(zoom);
    gx_json_set_number(values, point->operation->plane.x,
                       plane.x + (zoom.left + zoom.right) / 2 * plane.width);
    gx_json_set_number(values, point->operation->plane.y,
                       plane.y - (1 - (zoom.bottom + zoom.top) / 2) * plane.height);
    gx_json_set_number(values, point->operation->plane.width,
                       plane.width * MAX(zoom.right - zoom.left, zoom.top - zoom.bottom));
    return values;
}
