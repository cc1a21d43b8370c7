// Step 2: do not evaluate f twice in the same place.
//
// When h is the spacing of the points, one point's f(x + h) is the
// next one's f(x). A thread takes a run of points and keeps the
// values in registers: 5 evaluations for 4 forward quotients, where
// step 1 needs 8. The run is stored 16 bytes at a time.

#include "scheme.h"

constexpr int RUN = 4;
constexpr int VALUES = RUN + LAST - FIRST;

struct __align__(16) Run
{
    real v[RUN];
};

extern "C" __global__ void derivative(real *out, size_t n, real from,
                                      real step, real h)
{
    size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t first = thread * RUN;
    if (first >= n)
        return;

    auto x = [=](int j) { return from + ((real)first + j) * step; };

    Run run;
    if (h == step) {
        real f[VALUES];
#pragma unroll
        for (int j = 0; j < VALUES; j++)
            f[j] = F(x(j + FIRST));
#pragma unroll
        for (int j = 0; j < RUN; j++) {
            auto at = [&](int k) { return f[j + k - FIRST]; };
            run.v[j] = QUOTIENT(at, h);
        }
    } else {
#pragma unroll
        for (int j = 0; j < RUN; j++) {
            auto at = [&](int k) { return F(x(j) + k * h); };
            run.v[j] = QUOTIENT(at, h);
        }
    }

    if (first + RUN <= n) {
        *(Run *)&out[first] = run;
    } else {
#pragma unroll
        for (int j = 0; j < RUN; j++)
            if (first + j < n)
                out[first + j] = run.v[j];
    }
}
