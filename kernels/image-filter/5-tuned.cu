// Step 5: filter down the columns, then along the rows.
//
// These filters are separable: each weight is a column's weight
// times a row's. Two passes of SIDE neighbours then do the work of
// one pass of SIDE x SIDE. At radius 8, that is 34 instead of 289.
//
// Both passes are in one launch, and what lies between them stays in
// shared memory. A thread takes one channel of one column, ROWS rows
// deep, so a warp reads and writes neighbouring addresses.

#include "filter.h"

// A Gaussian; or for Sobel, (1 2 1) and then (-1 0 1).
__constant__ real lines[SUMS][SIDE];

constexpr int THREADS = 256;
constexpr int ROWS = 16;
constexpr int HALO = REACH * CHANNELS;
constexpr int SPAN = THREADS + 2 * HALO;

// Each value is loaded once, and serves up to SIDE rows from its
// register. `i` is the column's place in the tile.
__device__ __forceinline__ void filter_column(real tile[][ROWS][SPAN],
                                              int i, const real *column,
                                              int top, int height,
                                              int length)
{
    real values[ROWS + 2 * REACH];
#pragma unroll
    for (int r = 0; r < ROWS + 2 * REACH; r++)
        values[r] =
            column[(size_t)inside(top + r - REACH, height) * length];

#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        for (int s = 0; s < SUMS; s++) {
            real sum = 0;
#pragma unroll
            for (int j = 0; j < SIDE; j++)
                sum += lines[s][j] * values[r + j];
            tile[s][r][i] = sum;
        }
    }
}

extern "C" __global__ void __launch_bounds__(THREADS)
    image_filter(const real *__restrict__ a, real *__restrict__ out,
                 real *, int height, int width)
{
    __shared__ real tile[SUMS][ROWS][SPAN];

    int length = width * CHANNELS; // the values in a row
    int left = blockIdx.x * THREADS, top = blockIdx.y * ROWS;

    for (int i = threadIdx.x; i < SPAN; i += THREADS) {
        int pixel = inside((left + i) / CHANNELS - REACH, width);
        int channel = (left + i) % CHANNELS;
        filter_column(tile, i, &a[pixel * CHANNELS + channel], top,
                      height, length);
    }

    // A row needs the columns that other threads have filtered.
    __syncthreads();

    int x = threadIdx.x;
    if (left + x >= length)
        return;

#pragma unroll 4
    for (int r = 0; r < min(ROWS, height - top); r++) {
        real sums[SUMS] = {};
        for (int s = 0; s < SUMS; s++)
#pragma unroll
            for (int j = 0; j < SIDE; j++)
                sums[s] += lines[SUMS - 1 - s][j] *
                           tile[s][r][x + j * CHANNELS];
        size_t own = (size_t)(top + r) * length + left + x;
        out[own] = finish(sums, a[own]);
    }
}
