// Step 2: each block scans a tile in shared memory.
//
// The passes of step 1 now stay inside a block, with barriers for
// launches. Each tile's total is written aside. The host scans the
// totals in the same way, and add_offsets adds them to the tiles.
// The array is read and written twice, however long it is.

constexpr int TILE = BLOCK;

#include "add-offsets.h"

extern "C" __global__ void scan(const real *a, real *out, size_t n,
                                real *totals)
{
    __shared__ real sums[TILE];

    int t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * TILE + t;
    real sum = i < n ? a[i] : 0;

    for (int distance = 1; distance < TILE; distance *= 2) {
        sums[t] = sum;

        // Nobody reads a sum until everybody has written.
        __syncthreads();

        if (t >= distance)
            sum += sums[t - distance];

        // Nobody overwrites one until everybody has read.
        __syncthreads();
    }

    if (i < n)
        out[i] = sum;
    if (t == TILE - 1)
        totals[blockIdx.x] = sum;
}
