// Every core takes runs of points, and evaluates f on whole vectors.
// Like the tuned kernel, it shares values between neighbours when h
// is their spacing.

#include "scheme.h"

// glibc offers its vector functions only where this is defined. The
// arithmetic itself stays strict.
#define __FAST_MATH__ 1
#include <math.h>
#include <stddef.h>

#define RUN 1024

#define X(j) (from + ((real)first + (real)(j)) * step)
#define SHARED(k) f[j - FIRST + (k)]
#define OWN(k) F(X(j) + (k)*h)

static void quotients(real *out, size_t first, int count, real from,
                      real step, real h)
{
    if (h == step) {
        real f[RUN + LAST - FIRST];
#pragma omp simd
        for (int j = 0; j < count + LAST - FIRST; j++)
            f[j] = F(X(j + FIRST));
#pragma omp simd
        for (int j = 0; j < count; j++)
            out[first + j] = QUOTIENT(SHARED, h);
    } else {
#pragma omp simd
        for (int j = 0; j < count; j++)
            out[first + j] = QUOTIENT(OWN, h);
    }
}

void derivative(real *out, size_t n, real from, real step, real h)
{
#pragma omp parallel for if (n > 4 * RUN)
    for (size_t first = 0; first < n; first += RUN) {
        int count = n - first < RUN ? n - first : RUN;
        quotients(out, first, count, from, step, h);
    }
}
