/* cuda_runtime.h and the prelude have all that this header declares. */
#include "cuda_runtime.h"
