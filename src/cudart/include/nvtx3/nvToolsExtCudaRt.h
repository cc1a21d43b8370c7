/* The functions that name devices, streams and events are in the main header. */
#include "../cuda_runtime.h"
#include "nvToolsExt.h"
