/* Shrinks an array in host memory to a preview, on all cores. */
#pragma once

#include "common/output/preview.h"

typedef struct {
    GxRegion region;     /* clamped to the array; all zeros mean the whole of its first layer */
    guint width, height; /* at most. A pixel stands for a whole number of columns and rows. */
    /* The colour range if it is fixed, and else both 0. The preview then keeps its precision within
     * that range, however far other values blow up. */
    double low, high;
    gboolean marks_unwritten; /* integers that still hold the poison count as not finite */
} GxDownsampleOptions;

/* Returns a new preview. `elements` is the whole array. The coding is chosen for the operation's
 * kind of output. Vectors, and regions of up to GX_EXACT_PREVIEW_ELEMENTS, keep their exact values
 * if each element can have a pixel. */
GxPreview *gx_downsample(const GxPoint *point, guint array, const void *elements,
                         const GxDownsampleOptions *options);

#define GX_EXACT_PREVIEW_ELEMENTS 4096
