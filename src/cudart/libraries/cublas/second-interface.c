/* Defines the routines of cublas_v2.h. */
#include "cudart/libraries/cublas/describe.h"
#include "cudart/libraries/cublas/submit.h"

#define ARGUMENT(kind, type, name) .name = (__typeof__(blas.name))(name),

#define DEFINE_AS(symbol, name, its_routine, T, R)                                                 \
    GX_CUBLAS_SIGNATURE(symbol, its_routine, T, R)                                                 \
    {                                                                                              \
        GX_BLAS_ROUTINE(name, its_routine, T, R);                                                  \
        GX_CALL_FROM(call, "cublas" #name, __builtin_return_address(0));                           \
        GxBlasCall blas = {.routine = &routine, GX_BLAS_##its_routine(ARGUMENT, T, R)};            \
        return gx_blas_submit(&call, gx_blas_context_find(&call, handle), &blas);                  \
    }
#define DEFINE_V2(name, routine, T, R) DEFINE_AS(name##_v2, name, routine, T, R)
#define DEFINE(name, routine, T, R) DEFINE_AS(name, name, routine, T, R)

GX_CUBLAS_V2_ROUTINES(DEFINE_V2)
GX_CUBLAS_EXTENSIONS(DEFINE)
