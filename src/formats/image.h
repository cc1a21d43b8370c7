/* PNG and JPEG pictures as arrays. */
#pragma once

#include "core/array.h"

#define GX_IMAGE_MAX_BYTES ((gsize)256 << 20)
#define GX_IMAGE_MAX_PIXELS (8192.0 * 8192)

/* Samples by row, column and channel, turned upright: u8, or u16 for a PNG of 16 bits. Grey has one
 * channel and colour three; alpha is one more. */
GxArray *gx_image_decode(GBytes *file, GError **error);

/* Rows, columns and at most four channels, as a PNG. Values from 0 to 1 are black to white; for
 * integers, from the least to the greatest. */
GBytes *gx_image_encode(const GxArray *array, GError **error);
