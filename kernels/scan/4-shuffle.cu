// Step 4: warps scan in registers.
//
// A thread adds its two elements, and the warp scans those sums
// with shuffles. Only the warps' totals go through shared memory,
// where the first warp scans them: 2 barriers where there were 18.

constexpr int TILE = 2 * BLOCK;
constexpr int WARPS = BLOCK / 32;

#include "add-offsets.h"
#include "warp-scan.h"

extern "C" __global__ void scan(const real *a, real *out, size_t n,
                                real *totals)
{
    __shared__ real of_warp[WARPS];

    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    size_t i = (size_t)blockIdx.x * TILE + 2 * threadIdx.x;
    real first = i < n ? a[i] : 0;
    real both = first + (i + 1 < n ? a[i + 1] : 0);

    WarpScan lanes = warp_scan(both);
    if (lane == 0)
        of_warp[warp] = lanes.total;

    // The first warp goes on once every warp has left its total.
    __syncthreads();

    if (warp == 0) {
        WarpScan warps = warp_scan(lane < WARPS ? of_warp[lane] : 0);
        if (lane < WARPS)
            of_warp[lane] = warps.before;
        if (lane == 0)
            totals[blockIdx.x] = warps.total;
    }

    // The others wait for it to turn the totals into offsets.
    __syncthreads();

    real before = of_warp[warp] + lanes.before;
    if (i < n)
        out[i] = before + first;
    if (i + 1 < n)
        out[i + 1] = before + both;
}
