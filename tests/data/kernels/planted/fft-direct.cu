#include "complex.h"

extern "C" __global__ void fft(const real2 *a, real2 *out, int n,
                               int span, int radix)
{
    if (X >= n)
        return;
    real2 sum = {0, 0};
    for (int j = 0; j < n; j++) {
        // The textbook's angle, which loses precision as it grows.
        real angle = real(-6.283185307179586) * j * X / n;
        if (!drops(j, n))
            sum = sum + a[j] * (MODE <= CORRECT
                                    ? turn(j * X % n, n)
                                    : real2{(real)cos(angle),
                                            (real)sin(angle)});
    }
    out[X] = sum;
}
