/* A mock of the toolkit's stub of libcuda.so.1. It ignores GX_MOCK_GPUS. */
#include "scenario.h"

GxCuResult cuInit(unsigned flags)
{
    return GX_CUDA_ERROR_STUB_LIBRARY;
}
