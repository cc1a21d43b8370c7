/* cuBLAS, opened at run time. It works on the current context's default stream. */
#pragma once

#include "engine/backend/backend.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
#define GX_CUBLAS_GEMM(real)                                                                       \
    (void *, int, int, int, int, int, const real *, const real *, int, const real *, int,          \
     const real *, real *, int)
#define GX_CUBLAS_GEAM(real)                                                                       \
    (void *, int, int, int, int, const real *, const real *, int, const real *, const real *, int, \
     real *, int)
/* NOLINTEND(bugprone-macro-parentheses) */

#define GX_CUBLAS_FUNCTIONS(X)                                                                     \
    X(TRUE, int, cublasCreate_v2, (void **))                                                       \
    X(TRUE, int, cublasDestroy_v2, (void *))                                                       \
    X(TRUE, int, cublasGetVersion_v2, (void *, int *))                                             \
    X(FALSE, const char *, cublasGetStatusString, (int))                                           \
    X(TRUE, int, cublasSetMathMode, (void *, int))                                                 \
    X(TRUE, int, cublasSgemm_v2, GX_CUBLAS_GEMM(float))                                            \
    X(TRUE, int, cublasDgemm_v2, GX_CUBLAS_GEMM(double))                                           \
    X(TRUE, int, cublasSgeam, GX_CUBLAS_GEAM(float))                                               \
    X(TRUE, int, cublasDgeam, GX_CUBLAS_GEAM(double))

/* Opens the newest cuBLAS that this driver and card can run. Returns NULL on failure. */
GxCublas *gx_cublas_open(int driver_version, int capability, GError **error);
void gx_cublas_close(GxCublas *cublas);

/* Returns its name and version, which belong to `cublas`. */
const char *gx_cublas_description(const GxCublas *cublas);

/* out = a @ b, stored row by row: `a` is m × k and `b` is k × n. */
gboolean gx_cublas_multiply(GxCublas *cublas, GxType type, gboolean in_tf32, int m, int n, int k,
                            const void *a, const void *b, void *out, GError **error);

/* out = a + b, for `columns` runs of `rows` elements. */
gboolean gx_cublas_add(GxCublas *cublas, GxType type, int rows, int columns, const void *a,
                       const void *b, void *out, GError **error);

/* out = aᵀ, stored row by row: `a` is rows × columns. */
gboolean gx_cublas_transpose(GxCublas *cublas, GxType type, int rows, int columns, const void *a,
                             void *out, GError **error);
