/* Checks a call of a cuBLAS routine, and puts its work on the stream. */
#pragma once

#include "cudart/libraries/cublas/blas-call.h"
#include "cudart/libraries/cublas/context.h"

/* `blas` has its `routine` and its arguments. `context` is NULL for a handle that is not valid. */
cublasStatus_t gx_blas_submit(GxCall *call, const GxBlasContext *context, GxBlasCall *blas);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define GX_BLAS_TYPE_OF(T)                                                                         \
    _Generic((T *)NULL, float *: CUDA_R_32F, double *: CUDA_R_64F, cuComplex *: CUDA_C_32F,        \
             cuDoubleComplex *: CUDA_C_64F, GX_CUBLAS_HALF *: CUDA_R_16F)

#define GX_BLAS_PARAMETER_ROW(its_kind, type, its_name)                                            \
    {.name = #its_name,                                                                            \
     .kind = GX_BLAS_##its_kind,                                                                   \
     .offset = offsetof(GxBlasCall, its_name),                                                     \
     .bytes = __extension__ sizeof(type),                                                          \
     .is_written = !__builtin_types_compatible_p(type *, __typeof__(type) const *)},

/* Declares `routine`, the GxBlasRoutine for a row of gx/cublas-routines.h. */
#define GX_BLAS_ROUTINE(its_name, its_routine, T, R)                                               \
    static const GxBlasParameter parameters[] = {                                                  \
        GX_BLAS_##its_routine(GX_BLAS_PARAMETER_ROW, T, R){0}};                                    \
    static const GxBlasRoutine routine = {.name = #its_name,                                       \
                                          .type = GX_BLAS_TYPE_OF(T),                              \
                                          .describe = gx_blas_describe_##its_routine,              \
                                          .parameters = parameters}
/* NOLINTEND(bugprone-macro-parentheses) */
