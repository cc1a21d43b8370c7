/* Decodes a PNG at its full bit depth with libpng. gdk-pixbuf would cut the samples to 8 bits. */
#pragma once

#include "common/job/array.h"

/* Returns a new array of u8 or u16 by row, column and channel, as stored and with no gamma applied;
 * or NULL and an error. A palette becomes colours, a transparent colour becomes alpha, and fewer
 * than 8 bits are scaled to 8. */
GxArray *gx_png_decode(GBytes *file, GError **error);
