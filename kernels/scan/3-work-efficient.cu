// Step 3: a tree up and a tree down (Brent and Kung).
//
// Step 2 adds to nearly every element in every round: 8 additions
// each in a tile of 256, where a loop needs 1. Here a tree first
// sums runs of 2, 4, 8, ... into their last elements, and a second
// tree hands those sums on to the elements in between. That makes
// 2 additions an element, so a thread takes two elements.

constexpr int TILE = 2 * BLOCK;

#include "add-offsets.h"

// The trees stride by powers of two. A gap after every 32 elements
// spreads those strides over the banks.
__device__ int padded(int i)
{
    return i + i / 32;
}

extern "C" __global__ void scan(const real *a, real *out, size_t n,
                                real *totals)
{
    __shared__ real sums[TILE + TILE / 32];

    int t = threadIdx.x;
    size_t start = (size_t)blockIdx.x * TILE;
    for (int i = t; i < TILE; i += BLOCK)
        sums[padded(i)] = start + i < n ? a[start + i] : 0;

    for (int run = 1; run < TILE; run *= 2) {
        // A round reads what other threads wrote in the one before.
        __syncthreads();
        int last = 2 * run * (t + 1) - 1;
        if (last < TILE)
            sums[padded(last)] += sums[padded(last - run)];
    }

    for (int run = TILE / 4; run > 0; run /= 2) {
        // The same holds on the way down.
        __syncthreads();
        int last = 2 * run * (t + 1) - 1;
        if (last + run < TILE)
            sums[padded(last + run)] += sums[padded(last)];
    }

    // Each thread writes out sums that others finished.
    __syncthreads();

    for (int i = t; i < TILE && start + i < n; i += BLOCK)
        out[start + i] = sums[padded(i)];
    if (t == 0)
        totals[blockIdx.x] = sums[padded(TILE - 1)];
}
