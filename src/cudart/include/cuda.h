/* The header of the driver API, which the emulator does not support. Many programs include it, and
 * use only the runtime API. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000

#endif
