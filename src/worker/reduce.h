/* Makes previews from arrays in host memory, on all cores. */
#pragma once

#include "core/preview.h"

typedef struct {
    GxRegion region;     /* clamped to the array; zeros for all of its first layer */
    guint width, height; /* at most. A pixel stands for a whole number of columns and rows. */
    /* The colour range, when it is fixed; else both 0. The codes then stay fine within it, however
     * far other values blow up. */
    double low, high;
    gboolean marks_unwritten; /* integers that still hold the poison count as not finite */
} GxReduction;

/* `elements` is the whole array. The coding suits the operation's look. Vectors, and regions of
 * fields up to GX_REDUCE_EXACT_ELEMENTS, are exact if each element can have a pixel. */
GxPreview *gx_reduce(const GxPoint *point, guint array, const void *elements,
                     const GxReduction *reduction);

#define GX_REDUCE_EXACT_ELEMENTS 4096

/* For GX_LOOK_ESCAPE: the share of a warp's lane-iterations that do useful work, when each warp
 * runs as long as its slowest pixel. 0 unless the variant is `naive`. */
double gx_reduce_busy_lanes(const GxPoint *point, const void *output);
