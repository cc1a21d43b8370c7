/* What a cuBLAS handle stands for. */
#pragma once

#include "cudart/base/call.h"
#include "cudart/include/cublas_api.h"

typedef struct {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    cublasAtomicsMode_t atomics_mode;
    cublasMath_t math_mode;
} GxBlasContext;

/* Returns NULL, having reported a finding, if the handle is not valid. */
GxBlasContext *gx_blas_context_find(const GxCall *call, cublasHandle_t handle);

/* Opens OpenBLAS. Returns FALSE, with a remark on what to install, if it is missing. */
gboolean gx_blas_open(const GxCall *call);
