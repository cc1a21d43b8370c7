// Step 3: forget the shape.
//
// An element's product does not depend on where it lies, and memory
// is one long row anyway. Taken as that, arrays of every shape are
// aligned for 16-byte accesses, and only the last block has idle
// threads.

#include "pack.h"

extern "C" __global__ void hadamard(const real *a, const real *b,
                                    const real *c, real *out,
                                    size_t depth, size_t height,
                                    size_t width)
{
    size_t n = depth * height * width;
    size_t pack = (size_t)blockIdx.x * blockDim.x + threadIdx.x;

    if (pack < n / WIDTH)
        multiply<Pack>(a, b, c, out, pack);
    else // What is left at the end does not fill a Pack.
        for (size_t i = pack * WIDTH; i < n; i++)
            multiply<real>(a, b, c, out, i);
}
