/* Values as they are typed: one, a list (10,50,500), or a doubling range (2^10..2^24). */
#pragma once

#include "core/shape.h"

/* A GArray of GxShape, from items such as 512, 4k, 10M, 1e6, 2^20 and 64x32x8. */
GArray *gx_parse_shapes(const char *text, GError **error);

/* A GArray of double, from items such as 0.5 and 2*pi. */
GArray *gx_parse_numbers(const char *text, GError **error);
