/* Parses sweeps. A sweep is one value, a list (10,50,500), or a range that doubles at each step
 * (2^10..2^24). Both functions return NULL on error, and the caller unrefs the array. */
#pragma once

#include "common/util/shape.h"

/* Returns a GArray of GxShape. The values are written as in 512, 4k, 10M, 1e6, 2^20 and 64x32x8. */
GArray *gx_parse_shapes(const char *text, GError **error);

/* Returns a GArray of double. The values are constant expressions, such as 0.5 and 2*pi. */
GArray *gx_parse_numbers(const char *text, GError **error);
