// Step 1: each thread copies a stretch of its own.
//
// That is how to share a loop among a CPU's cores, and it is wrong
// for a GPU. A warp's 32 threads load at the same moment, and here
// their addresses are far apart. Memory comes in sectors of 32
// bytes, so each load asks for 32 sectors where 4 would do.

constexpr int STRETCH = 32;

extern "C" __global__ void copy(const real *a, real *out, size_t n,
                                size_t stride, size_t offset)
{
    size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t first = thread * STRETCH;

    for (size_t i = first; i < first + STRETCH && i < n; i++)
        out[i] = a[offset + i * stride];
}
