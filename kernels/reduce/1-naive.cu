// Step 1: every thread adds its element to the one result.
//
// A plain `*out += a[i]` would lose most of the additions, because
// threads would overwrite each other's sums. An atomic is safe, but
// atomics on one address take turns: the GPU runs a serial loop,
// and rounds like one. The host sets *out to zero first.

#include "atomic-add.h"

extern "C" __global__ void reduce(const real *a, real *out, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(out, a[i]);
}
