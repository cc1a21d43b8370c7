/* How evenly the lanes of a warp finish, worked out from each pixel's count of iterations. */
#include "common/device/warp.h"
#include "worker/preview/downsample.h"

/* The other kernels skip iterations, so their counts do not tell how long a lane worked. */
static gboolean has_thread_for_each_pixel(const GxPoint *point)
{
    return point->operation->output_kind == GX_OUTPUT_ESCAPE && gx_point_runs_like(point, "naive");
}

double gx_count_busy_lanes(const GxPoint *point, const void *output)
{
    if (!has_thread_for_each_pixel(point))
        return 0;
    guint array = gx_operation_output(point->operation);
    GxExtent extent = gx_array_extent(point, array);
    GxType type = gx_point_array_type(point, array);
    guint64 width = gx_shape_at(&point->block, 0), height = gx_shape_at(&point->block, 1),
            across = (extent.columns + width - 1) / width,
            down = (extent.rows + height - 1) / height;
    double useful = 0, issued = 0;

#pragma omp parallel for reduction(+ : useful, issued) if (across * down > 256)
    for (guint64 block = 0; block < across * down; block++) {
        guint64 top = block / across * height, left = block % across * width, thread = 0;
        double slowest = 0;
        for (guint64 row = top; row < top + height; row++) {
            for (guint64 column = left; column < left + width; column++) {
                double count = row < extent.rows && column < extent.columns
                                   ? gx_type_load(type, output, row * extent.columns + column)
                                   : 0;
                useful += count;
                slowest = MAX(slowest, count);
                if (++thread % GX_WARP == 0) {
                    issued += GX_WARP * slowest;
                    slowest = 0;
                }
            }
        }
        issued += GX_WARP * slowest;
    }
    return issued > 0 ? useful / issued : 0;
}
