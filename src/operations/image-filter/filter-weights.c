#include "operations/image-filter/filter-weights.h"

#include "common/util/strv.h"

#include <math.h>

static void fill_gaussian(double *line, gssize radius)
{
    double sigma = (double)radius / 2, total = 0;
    for (gssize i = -radius; i <= radius; i++) {
        line[radius + i] = exp(-(double)(i * i) / (2 * sigma * sigma));
        total += line[radius + i];
    }
    for (gssize i = 0; i <= 2 * radius; i++)
        line[i] /= total;
}

GxFilter gx_filter_of(const GxPoint *point)
{
    int choice = gx_operation_parameter(point->operation, "filter");
    GxFilter filter = {
        .kind =
            gx_strv_find(point->operation->parameters[choice].choices, point->values[choice].text),
        .height = (gssize)point->size.n[0],
        .width = (gssize)point->size.n[1],
        .channels = (gssize)gx_point_value(point, "channels")->number,
        .reach = 1,
        .n_sums = 2,
        .lines = {{1, 2, 1}, {-1, 0, 1}},
    };
    if (filter.kind != GX_FILTER_EDGES) {
        filter.reach = (gssize)gx_point_value(point, "radius")->number;
        filter.n_sums = 1;
        fill_gaussian(filter.lines[0], filter.reach);
    }
    filter.side = 2 * filter.reach + 1;
    return filter;
}

void gx_filter_square(const GxFilter *filter, float *weights)
{
    for (gssize i = 0; i < filter->side; i++)
        for (gssize j = 0; j < filter->side; j++)
            weights[i * filter->side + j] =
                (float)(filter->lines[0][i] * filter->lines[filter->n_sums - 1][j]);
}
