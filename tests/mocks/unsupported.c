/* Every function that a mock does not define returns "not supported". */
#include "engine/cuda/cublas.h"
#include "engine/cuda/driver-api.h"
#include "engine/cuda/nvrtc.h"

#define UNSUPPORTED(required, result, name, parameters)                                            \
    int name(void);                                                                                \
    __attribute__((weak)) int name(void)                                                           \
    {                                                                                              \
        return 801;                                                                                \
    }

GX_CUBLAS_FUNCTIONS(UNSUPPORTED)
GX_CUDA_FUNCTIONS(UNSUPPORTED)
GX_NVRTC_FUNCTIONS(UNSUPPORTED)
