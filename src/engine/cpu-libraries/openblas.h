/* OpenBLAS, opened at run time because it picks its kernels as it loads. */
#pragma once

#include "common/util/element-type.h"

/* Opens the library, which must be done before the other calls. Returns its version and the kernels
 * that it runs, as in "OpenBLAS 0.3.21, SkylakeX kernels"; or NULL. The string is never freed. */
const char *gx_openblas_open(GError **error);

/* Returns the kernels to ask for in place of those that OpenBLAS chose, or NULL to keep its choice.
 * On a CPU that it does not know, OpenBLAS falls back to the kernels for a much older one. */
const char *gx_openblas_better_core(const char *chosen, int vector_bytes);

/* Returns a routine of BLAS or LAPACK, such as "Sgemm", in its Fortran interface. */
void *gx_openblas_fortran_routine(const char *name);

/* out = a @ b, stored row by row: `a` is m × k and `b` is k × n. */
void gx_openblas_multiply(GxType type, int m, int n, int k, const void *a, const void *b,
                          void *out);

/* out = aᵀ, on one core: `a` is rows × columns. */
void gx_openblas_transpose(GxType type, int rows, int columns, const void *a, void *out);
