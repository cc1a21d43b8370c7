/* Converts between arrays and NumPy's .npy files, in C or Fortran order and in either byte
 * order. */
#pragma once

#include "common/job/array.h"

/* Returns a new array of the file's own type, with u8 for booleans; or NULL and an error. */
GxArray *gx_npy_decode(GBytes *file, GError **error);
GBytes *gx_npy_encode(const GxArray *array);
