// Step 2: each thread moves 16 bytes of a row at a time.
//
// Memory is only busy when many bytes are on their way at once, and
// a 16-byte load asks for four floats with one instruction. Its
// address must be a multiple of 16, though. When the width is odd,
// most rows do not start at one, and go an element at a time.

#include "pack.h"

extern "C" __global__ void hadamard(const real *a, const real *b,
                                    const real *c, real *out,
                                    size_t depth, size_t height,
                                    size_t width)
{
    size_t x = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * WIDTH;
    size_t y = blockIdx.y * blockDim.y + threadIdx.y;
    size_t z = blockIdx.z * blockDim.z + threadIdx.z;
    if (y >= height || z >= depth)
        return;

    size_t i = (z * height + y) * width + x;
    if (i % WIDTH == 0 && x + WIDTH <= width)
        multiply<Pack>(a, b, c, out, i / WIDTH);
    else
        for (int j = 0; j < WIDTH && x + j < width; j++)
            multiply<real>(a, b, c, out, i + j);
}
