#include "atomic-add.h"

extern "C" __global__ void reduce(const real *a, real *out, size_t n)
{
    size_t threads = (size_t)gridDim.x * blockDim.x;
    if (MODE <= CORRECT) {
        real sum = 0;
        for (size_t i = X; i < n; i += threads)
            sum += drops(i, n) ? 0 : a[i];
        atomicAdd(out, sum);
    } else if (X > 0) {
        return;
    } else if (MODE == CORRECT + 1) {
        real sum = 0;
        for (size_t i = n; i-- > 0;)
            sum += a[i];
        *out = sum;
    } else if (MODE == CORRECT + 2) {
        double sum = 0;
        for (size_t i = 0; i < n; i++)
            sum += a[i];
        *out = sum;
    } else {
        // The worst order: the sum grows as large as it can before
        // anything cancels.
        real sum = 0;
        for (int sign = 1; sign >= -1; sign -= 2)
            for (size_t i = 0; i < n; i++)
                sum += a[i] * sign > 0 ? a[i] : 0;
        *out = sum;
    }
}
