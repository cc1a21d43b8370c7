/* The calls that set memory are declared in cuda_runtime_api.h. Graphs need one more. */
#pragma once

#include "cudart/include/driver_types.h"

/* As cudaMemset2DAsync(), for elements of 1, 2 or 4 bytes. */
cudaError_t gx_memset_elements_async(const struct cudaMemsetParams *given, cudaStream_t stream);
