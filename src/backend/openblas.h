/* OpenBLAS, opened at run time because it picks its kernels as it loads. */
#pragma once

#include "core/type.h"

/* Gives its version and the kernels that it runs, as in "OpenBLAS 0.3.21, SkylakeX kernels". */
const char *gx_openblas_open(GError **error);

/* The kernels to ask for in place of those that OpenBLAS chose, or NULL to leave its choice. On
 * a CPU that it does not know, it falls back to those for a much older one. */
const char *gx_openblas_better_core(const char *chosen, int vector_bytes);

/* out = a @ b, stored row by row: `a` is m × k and `b` is k × n. */
void gx_openblas_multiply(GxType type, int m, int n, int k, const void *a, const void *b,
                          void *out);

/* out = aᵀ, on one core: `a` is rows × columns. */
void gx_openblas_transpose(GxType type, int rows, int columns, const void *a, void *out);
