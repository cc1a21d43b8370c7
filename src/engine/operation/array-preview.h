/* Shrinks an array in host memory to a preview, on all cores. */
#pragma once

#include "common/output/preview.h"

#define GX_EXACT_PREVIEW_ELEMENTS 4096

typedef struct {
    const void *elements; /* the whole array */
    guint index;
    GxType type;
    GxShape shape;
    gboolean is_picture;        /* as in a preview */
    gboolean is_image, evolves; /* as in GxOutputTraits; they choose the coding */
    gboolean has_poison;        /* it holds integers, which are `poison` until they are written */
    gint32 poison;
} GxPreviewedArray;

typedef struct {
    GxRegion region;     /* clamped to the array; all zeros mean the whole of its first layer */
    guint width, height; /* at most. A pixel stands for a whole number of columns and rows. */
    /* The colour range if it is fixed, and else both 0. The preview then keeps its precision within
     * that range, however far other values blow up. */
    double low, high;
    gboolean marks_unwritten; /* integers that still hold the poison count as not finite */
} GxDownsampleOptions;

/* Returns a new preview. Vectors, and regions of up to GX_EXACT_PREVIEW_ELEMENTS, keep their exact
 * values if each element can have a pixel. */
GxPreview *gx_array_preview_new(const GxPreviewedArray *array, const GxDownsampleOptions *options);
