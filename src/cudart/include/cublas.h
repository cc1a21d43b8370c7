/* cuBLAS's first interface, without handles. gx/cublas-routines.h lists its routines. */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "Include either cublas.h or cublas_v2.h, and not both."
#endif

#include "cublas_api.h"
#include "cuda_runtime.h"

#define cublasStatus cublasStatus_t

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
cublasStatus cublasGetError(void);
cublasStatus cublasGetVersion(int *version);
cublasStatus cublasAlloc(int n, int elemSize, void **devicePtr);
cublasStatus cublasFree(void *devicePtr);
cublasStatus cublasSetKernelStream(cudaStream_t stream);

#define GX_CUBLAS_DECLARE_REDUCTION(name, routine, T, R)                                           \
    GX_RESULT_##routine(T, R) cublas##name(GX_V1_PARAMETERS(routine, T, R));
#define GX_CUBLAS_DECLARE_V1(name, routine, T, R)                                                  \
    void cublas##name(GX_V1_PARAMETERS(routine, T, R));
GX_CUBLAS_REDUCTIONS(GX_CUBLAS_DECLARE_REDUCTION)
GX_CUBLAS_V1_ROUTINES(GX_CUBLAS_DECLARE_V1)

#ifdef __cplusplus
}
#endif
#endif
