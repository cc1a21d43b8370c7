/* NumPy's .npy files, in either order and either byte order. */
#pragma once

#include "core/array.h"

/* Booleans become u8. Integers other than u8 become i32 if they fit, unless `keeps_integers`. */
GxArray *gx_npy_decode(GBytes *file, gboolean keeps_integers, GError **error);
GBytes *gx_npy_encode(const GxArray *array);
