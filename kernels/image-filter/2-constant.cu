// Step 2: the weights move to constant memory.
//
// All the threads of a warp want the same weight at the same time.
// Constant memory is made for that: its cache hands one value to the
// whole warp, and the path to global memory is left to the pixels.
// The host fills `mask` once, before the launch.

#include "filter.h"

__constant__ real mask[SIDE * SIDE];

extern "C" __global__ void image_filter(const real *a, real *out,
                                        real *, int height, int width)
{
    size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = (size_t)blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    real sums[CHANNELS][SUMS] = {};
    for (int i = 0; i < SIDE; i++) {
        size_t row = inside((int)y + i - REACH, height);
        for (int j = 0; j < SIDE; j++) {
            int column = inside((int)x + j - REACH, width);
            const real *pixel = &a[(row * width + column) * CHANNELS];
            for (int c = 0; c < CHANNELS; c++)
                weigh(sums[c], pixel[c], mask, i, j);
        }
    }

    size_t own = (y * width + x) * CHANNELS;
    for (int c = 0; c < CHANNELS; c++)
        out[own + c] = finish(sums[c], a[own + c]);
}
