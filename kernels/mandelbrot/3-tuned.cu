// Step 3: do not follow points that are known to stay.
//
// The slowest points are those inside the set, and nine tenths of
// them lie in its cardioid or its largest disc. Both have simple
// formulas. `cpu-parallel` takes the same short cut.

#include "escape.h"

__device__ bool surely_stays(real cx, real cy)
{
    real x = cx - real(0.25), q = x * x + cy * cy;
    return 4 * q * (q + x) < cy * cy ||
           16 * ((cx + 1) * (cx + 1) + cy * cy) < 1;
}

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

    out[row * width + column] =
        surely_stays(cx, cy) ? iterations
                             : count_to_escape(cx, cy, iterations);
}
