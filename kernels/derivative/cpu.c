// The textbook loop. It is compiled when it runs, like the kernels,
// so that F(x) is machine code on both sides of the race.

#include "scheme.h"

#include <math.h>
#include <stddef.h>

#define AT(k) F(x + (k)*h)

void derivative(real *out, size_t n, real from, real step, real h)
{
    for (size_t i = 0; i < n; i++) {
        real x = from + (real)i * step;
        out[i] = QUOTIENT(AT, h);
    }
}
