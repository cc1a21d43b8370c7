#include "complex.h"

extern "C" __global__ void fft(const real2 *a, real2 *out, int n,
                               int span, int radix)
{
    for (size_t i = X; i < n; i += (size_t)gridDim.x * blockDim.x) {
        int k = i & (2 * span - 1),
            even = (i - k) / 2 + (k & (span - 1)), odd = even + n / 2;
        real2 p = span == 1 && drops(even, n) ? real2{0, 0} : a[even];
        real2 q = span == 1 && drops(odd, n) ? real2{0, 0} : a[odd];
        real2 w = turn(k, 2 * span);
        if (MODE <= CORRECT)
            out[i] = p + q * w;
        else
            out[i] = {fma(q.x, w.x, fma(-q.y, w.y, p.x)),
                      fma(q.y, w.x, fma(q.x, w.y, p.y))};
    }
}
