// Step 3: a block loads its pixels once, into shared memory.
//
// Neighbouring threads read nearly the same pixels. So the block of
// TILE x TILE threads copies its own pixels and a halo of REACH more
// on every side. The edges are dealt with during that copy, which
// leaves the inner loop with no tests. It takes a channel at a time,
// so that even the widest halo fits.

#include "filter.h"

__constant__ real mask[SIDE * SIDE];

constexpr int SPAN = TILE + 2 * REACH;

extern "C" __global__ void __launch_bounds__(TILE *TILE)
    image_filter(const real *a, real *out, real *, int height,
                 int width)
{
    __shared__ real tile[SPAN][SPAN];

    size_t left = (size_t)blockIdx.x * TILE;
    size_t top = (size_t)blockIdx.y * TILE;
    if (left >= width || top >= height)
        return; // the whole block leaves, so nobody waits for it

    int x = threadIdx.x, y = threadIdx.y;
    for (int c = 0; c < CHANNELS; c++) {
        // The tile is larger than the block: threads load several.
        for (int i = y; i < SPAN; i += TILE) {
            size_t row = inside((int)top + i - REACH, height);
            for (int j = x; j < SPAN; j += TILE) {
                int column = inside((int)left + j - REACH, width);
                tile[i][j] = a[(row * width + column) * CHANNELS + c];
            }
        }

        // Nobody reads the tile until everybody has written.
        __syncthreads();

        if (left + x < width && top + y < height) {
            real sums[SUMS] = {};
            for (int i = 0; i < SIDE; i++)
                for (int j = 0; j < SIDE; j++)
                    weigh(sums, tile[y + i][x + j], mask, i, j);
            out[((top + y) * width + left + x) * CHANNELS + c] =
                finish(sums, tile[y + REACH][x + REACH]);
        }

        // Nobody loads the next channel until everybody has read.
        __syncthreads();
    }
}
