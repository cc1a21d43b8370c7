// The primitives for asynchronous copies. <cuda/pipeline> has the C++ interface.
#include "cuda_pipeline_primitives.h"
