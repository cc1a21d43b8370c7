/* NumPy's .npy files: versions 1 to 3, either byte order, C or Fortran order. */
#pragma once

#include "core/array.h"

GxArray *gx_npy_decode(GBytes *file, GError **error);
GxArray *gx_npy_load(const char *path, GError **error);
gboolean gx_npy_save(const GxArray *array, const char *path, GError **error);
