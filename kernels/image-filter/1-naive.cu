// Step 1: one thread filters one pixel, all from global memory.
//
// The picture is stored row by row, with a pixel's CHANNELS values
// side by side. Every neighbour costs a load of its weight and a
// load for each channel. The next steps move first the weights and
// then the pixels into memory that suits them better.

#include "filter.h"

extern "C" __global__ void image_filter(const real *a, real *out,
                                        real *weights, int height,
                                        int width)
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
                weigh(sums[c], pixel[c], weights, i, j);
        }
    }

    size_t own = (y * width + x) * CHANNELS;
    for (int c = 0; c < CHANNELS; c++)
        out[own + c] = finish(sums[c], a[own + c]);
}
