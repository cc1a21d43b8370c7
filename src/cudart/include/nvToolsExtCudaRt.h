/* The name of nvtx3/nvToolsExtCudaRt.h before CUDA 13. */
#include "nvtx3/nvToolsExtCudaRt.h"
