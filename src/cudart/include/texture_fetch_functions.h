/* The runtime API has all that this header declares. */
#include "cuda_runtime.h"
