// Step 2: test for escape only every sixteenth iteration.
//
// The test and the branch cost as much as the arithmetic does.
// escape.h runs ahead without them, and goes back when it finds
// that it has gone too far.

#include "escape.h"

extern "C" __global__ void mandelbrot(int *out, int height, int width,
                                      real re, real im, real pixel,
                                      int iterations)
{
    size_t column = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t row = (size_t)blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= height || column >= width)
        return;
    real cx = re + (column - real(0.5) * (width - 1)) * pixel;
    real cy = im - (row - real(0.5) * (height - 1)) * pixel;

    out[row * width + column] = count_to_escape(cx, cy, iterations);
}
