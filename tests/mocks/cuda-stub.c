/* Stands in for the toolkit's stub of libcuda.so.1, whatever GX_STAND_IN says. */
#include "scenario.h"

GxCuResult cuInit(unsigned flags)
{
    return GX_CUDA_ERROR_STUB_LIBRARY;
}
