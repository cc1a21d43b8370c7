// Step 1: the definition. One thread sums one frequency.
//
// It takes any length, and n * n operations. No GPU can make up for
// that: the steps that follow need only n log n.

#include "complex.h"

extern "C" __global__ void fft(const real2 *a, real2 *out, int n,
                               int span, int radix)
{
    size_t k = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (k >= n)
        return;

    // `part` is j * k, less the whole turns, which cost precision.
    real2 sum = {0, 0};
    for (int j = 0, part = 0; j < n; j++) {
        sum = sum + a[j] * turn(part, n);
        part += k;
        if (part >= n)
            part -= n;
    }
    out[k] = sum;
}
