/* Converts between arrays and PNG or JPEG images. */
#pragma once

#include "common/job/array.h"

#define GX_IMAGE_MAX_BYTES ((gsize)256 << 20)
#define GX_IMAGE_MAX_PIXELS (8192.0 * 8192)

/* Returns a new array of samples by row, column and channel, rotated as the EXIF data says; or NULL
 * and an error. It is u8, or u16 for a 16-bit PNG. Grey has one channel and colour three, and alpha
 * adds one. */
GxArray *gx_image_decode(GBytes *file, GError **error);

/* Returns a new PNG of an array of rows, columns and at most four channels. Values from 0 to 1 go
 * from black to white. For integers, that range is widened to the least and the greatest value. */
GBytes *gx_image_encode(const GxArray *array, GError **error);
