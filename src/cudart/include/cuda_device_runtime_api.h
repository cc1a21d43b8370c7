/* Kernels call the same functions of the runtime as the host. */
#include "cuda_runtime_api.h"
