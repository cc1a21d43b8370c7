// Step 1: one thread takes one difference quotient.
//
// F(x) is the function that was typed. Nothing is read from memory:
// a thread finds its x from its index, so the work is arithmetic.

#include "scheme.h"

extern "C" __global__ void derivative(real *out, size_t n, real from,
                                      real step, real h)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    real x = from + (real)i * step;
    auto at = [=](int k) { return F(x + k * h); };
    out[i] = QUOTIENT(at, h);
}
