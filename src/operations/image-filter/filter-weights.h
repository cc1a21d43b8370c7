/* The picture's shape and the filter's weights, for one run of `image-filter`. */
#pragma once

#include "common/job/point.h"

#define GX_FILTER_MAX_RADIUS 32
#define GX_FILTER_MAX_SIDE (2 * GX_FILTER_MAX_RADIUS + 1)

/* In the order of the parameter's choices. */
typedef enum {
    GX_FILTER_BLUR,
    GX_FILTER_SHARPEN,
    GX_FILTER_EDGES,
} GxFilterKind;

/* Every filter is separable. Weighted sum s takes lines[s] down the columns and
 * lines[n_sums - 1 - s] along the rows. */
typedef struct {
    GxFilterKind kind;
    gssize height, width, channels;
    gssize reach, side; /* side = 2 × reach + 1 */
    int n_sums;         /* 2 for Sobel's two slopes, else 1 */
    double lines[2][GX_FILTER_MAX_SIDE];
} GxFilter;

GxFilter gx_filter_of(const GxPoint *point);

/* Fills `weights` with the side × side weights of the first sum, row by row. The second sum's are
 * their transpose. */
void gx_filter_square(const GxFilter *filter, float *weights);

/* Beyond an edge, the pixel at the edge is repeated. */
static inline gssize gx_filter_inside(gssize position, gssize length)
{
    return CLAMP(position, 0, length - 1);
}
