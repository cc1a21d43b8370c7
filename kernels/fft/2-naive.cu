// Step 2: the fast transform, in Stockham's order.
//
// `a` holds finished transforms of length `span`, side by side. A
// launch joins them in pairs, so log2(n) launches finish the whole,
// and each of them reads and writes all of the array. One thread
// makes one element.

#include "complex.h"

extern "C" __global__ void fft(const real2 *a, real2 *out, int n,
                               int span, int radix)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    int k = i & (2 * span - 1); // the frequency, in its transform
    int even = (i - k) / 2 + (k & (span - 1));
    out[i] = a[even] + a[even + n / 2] * turn(k, 2 * span);
}
