/* Every function that a mock does not define returns "not supported". */
#include "backend/cuda/cublas.h"
#include "backend/cuda/driver.h"
#include "backend/cuda/nvrtc.h"

#define UNSUPPORTED(required, result, name, parameters)                                            \
    int name(void);                                                                                \
    __attribute__((weak)) int name(void)                                                           \
    {                                                                                              \
        return 801;                                                                                \
    }

GX_CUBLAS_FUNCTIONS(UNSUPPORTED)
GX_CUDA_FUNCTIONS(UNSUPPORTED)
GX_NVRTC_FUNCTIONS(UNSUPPORTED)
