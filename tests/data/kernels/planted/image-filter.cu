#include "filter.h"

// A blur of one channel. The one missing term is a corner, which weighs
// least.
extern "C" __global__ void image_filter(const real *a, real *out,
                                        real *weights, int height,
                                        int width)
{
    if (X >= width || Y >= height)
        return;
    real sum = 0;
    double wide = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int tap = MODE == CORRECT + 1 ? SIDE * SIDE - 1 - i : i;
        if (MODE == DROPS_ONE ? tap == 0 : drops(tap, SIDE * SIDE))
            continue;
        real pixel =
            a[(size_t)inside((int)Y + tap / SIDE - REACH, height) *
                  width +
              inside((int)X + tap % SIDE - REACH, width)];
        sum = MODE == CORRECT + 1 ? fma(pixel, weights[tap], sum)
                                  : sum + pixel * weights[tap];
        wide += (double)pixel * weights[tap];
    }
    out[Y * width + X] = MODE == CORRECT + 2 ? wide : sum;
}
