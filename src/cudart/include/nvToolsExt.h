/* The name of nvtx3/nvToolsExt.h before CUDA 13. */
#include "nvtx3/nvToolsExt.h"
