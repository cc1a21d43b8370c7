// Step 2: each block counts in a private histogram.
//
// Atomics in shared memory are quick, and a block competes only
// with itself. At the end it adds its counts to the global ones.
// The threads loop over the bytes, so that those 256 global atomics
// stand for many thousands.

constexpr int BINS = 256;

extern "C" __global__ void histogram(const unsigned char *a, int *out,
                                     size_t n)
{
    __shared__ int counts[BINS];

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        counts[bin] = 0;

    // Nobody counts until every bin is zero.
    __syncthreads();

    size_t first = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = first; i < n; i += stride)
        atomicAdd(&counts[a[i]], 1);

    // Nobody reads a count until everybody has finished counting.
    __syncthreads();

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        if (counts[bin] > 0)
            atomicAdd(&out[bin], counts[bin]);
}
