#include "ops/host.h"

/* Below this many elements, waking the other cores takes longer than the sum. */
#define WORTH_SHARING (1 << 16)

static void add(const real *restrict a, const real *restrict b, real *restrict out, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] + b[i];
}

static void serial(const GxCall *call)
{
    add(call->arrays[0], call->arrays[1], call->arrays[2], call->point->size.n[0]);
}

static void parallel(const GxCall *call)
{
    const real *a = call->arrays[0], *b = call->arrays[1];
    real *out = call->arrays[2];
    size_t n = call->point->size.n[0];
    if (n < WORTH_SHARING) {
        add(a, b, out, n);
        return;
    }
#pragma omp parallel for simd schedule(simd : static)
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] + b[i];
}

GX_CPU_VARIANT("vector-add", "cpu", serial);
GX_CPU_VARIANT("vector-add", "cpu-parallel", parallel);
