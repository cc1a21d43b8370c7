// Step 3: sequential addressing keeps the busy threads together.
//
// Each round folds the upper half of the sums onto the lower half.
// The additions are as many as before, but the first threads do
// them all. Whole warps fall idle and cost nothing, and a busy warp
// reads neighbouring words, which lie in different banks.

extern "C" __global__ void reduce(const real *a, real *out, size_t n)
{
    __shared__ real sums[BLOCK];

    unsigned t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * BLOCK + t;
    sums[t] = i < n ? a[i] : 0;

#pragma unroll
    for (unsigned left = BLOCK; left > 1; left = (left + 1) / 2) {
        // A round reads what other threads wrote in the one before.
        __syncthreads();

        if (t < left / 2)
            sums[t] += sums[t + (left + 1) / 2];
    }

    if (t == 0)
        out[blockIdx.x] = sums[0];
}
