/* The CPU variants of `reduce`, compiled once for each vector width and each type, as `real`. */
#include "engine/operation/operation-impl.h"
#include "engine/operation/vector-sum.h"

/* Below this many elements, waking the other cores takes longer than the sum. */
#define PARALLEL_MIN (1 << 17)

static void serial(const GxInvocation *call)
{
    const real *a = call->arrays[0];
    real sum = 0;
    for (size_t i = 0, n = call->point->size.n[0]; i < n; i++)
        sum += a[i];
    *(real *)call->arrays[1] = sum;
}

static void parallel(const GxInvocation *call)
{
    const real *a = call->arrays[0];
    size_t n = call->point->size.n[0];
    GxTotal sum = 0;
    if (n < PARALLEL_MIN) {
        sum = gx_vector_sum(a, n);
    } else {
#pragma omp parallel for schedule(static) reduction(+ : sum)
        for (size_t i = 0; i < n; i += GX_VECTOR_SUM_PIECE)
            sum += gx_vector_sum(a + i, MIN(GX_VECTOR_SUM_PIECE, n - i));
    }
    *(real *)call->arrays[1] = (real)sum;
}

GX_CPU_VARIANT("reduce", "cpu", serial);
GX_CPU_VARIANT("reduce", "cpu-parallel", parallel);
