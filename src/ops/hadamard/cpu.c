#include "ops/host.h"

/* Below this many elements, waking the other cores takes longer than the product. */
#define WORTH_SHARING (1 << 16)
#define PIECE 4096

static void multiply(const GxCall *call, size_t first, size_t end)
{
    const real *a = call->arrays[0], *b = call->arrays[1], *c = call->arrays[2];
    real *restrict out = call->arrays[3];
    if (c) {
        for (size_t i = first; i < end; i++)
            out[i] = a[i] * b[i] * c[i];
    } else {
        for (size_t i = first; i < end; i++)
            out[i] = a[i] * b[i];
    }
}

static void serial(const GxCall *call)
{
    multiply(call, 0, (size_t)gx_shape_volume(&call->point->size));
}

static void parallel(const GxCall *call)
{
    size_t n = (size_t)gx_shape_volume(&call->point->size);
    if (n < WORTH_SHARING) {
        multiply(call, 0, n);
        return;
    }
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < n; i += PIECE)
        multiply(call, i, MIN(i + PIECE, n));
}

GX_CPU_VARIANT("hadamard", "cpu", serial);
GX_CPU_VARIANT("hadamard", "cpu-parallel", parallel);
