// What follows the prelude in every .cu file of a program.

// From here on CUDA's keywords stand for themselves, so that the token rewriter finds them.
#undef __global__
#define __global__ __global__
#undef __device__
#define __device__ __device__
#undef __host__
#define __host__ __host__
#undef __shared__
#define __shared__ __shared__
#undef __constant__
#define __constant__ __constant__
#undef __managed__
#define __managed__ __managed__
#undef __forceinline__
#define __forceinline__ __forceinline__
#undef __noinline__
#undef __launch_bounds__
#define __launch_bounds__(...) __launch_bounds__(__VA_ARGS__)

#include <gx/launch.hpp>
#include <gx/old-warp-functions.hpp>
#include <gx/special-registers.hpp>

#include <cuda_runtime.h>
