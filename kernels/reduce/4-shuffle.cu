// Step 4: warps add in registers.
//
// A shuffle hands a value straight from one thread of a warp to
// another, with no shared memory and no barrier. Only the warps'
// sums go through shared memory: one barrier where there were 8.

// Lane 0 gets the sum of the warp's 32 values.
__device__ real warp_sum(real value)
{
    for (int gap = 16; gap > 0; gap /= 2)
        value += __shfl_down_sync(0xffffffff, value, gap);
    return value;
}

extern "C" __global__ void reduce(const real *a, real *out, size_t n)
{
    __shared__ real warp_sums[BLOCK / 32];

    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;

    real sum = warp_sum(i < n ? a[i] : 0);
    if (lane == 0)
        warp_sums[warp] = sum;

    // The first warp goes on once every warp has left its sum.
    __syncthreads();

    if (warp == 0) {
        sum = warp_sum(lane < BLOCK / 32 ? warp_sums[lane] : 0);
        if (lane == 0)
            out[blockIdx.x] = sum;
    }
}
