/* cuBLAS's second interface, with handles. gx/cublas-routines.h lists its routines. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "Include either cublas.h or cublas_v2.h, and not both."
#endif

#include "cublas_api.h"

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetWorkspace cublasSetWorkspace_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2

#define GX_CUBLAS_DECLARE_SHORT(name, routine, T, R)                                               \
    GX_CUBLAS_SIGNATURE(name, routine, T, R) __asm__("cublas" #name "_v2");
GX_CUBLAS_V2_ROUTINES(GX_CUBLAS_DECLARE_SHORT)

#endif
