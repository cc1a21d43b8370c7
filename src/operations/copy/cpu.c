/* The CPU variants of `copy`, compiled once for each vector width and each type, as `real`. */
#include "engine/operation/operation-impl.h"

#include <omp.h>

/* Below this many elements, waking the other cores takes longer than the copy. */
#define PARALLEL_MIN (1 << 16)

/* The parameters' indices in the description. Looking them up by name would take longer than a
 * short copy. */
enum {
    STRIDE,
    OFFSET,
};

static void gather(const GxInvocation *call, size_t first, size_t end, gboolean may_memcpy)
{
    size_t stride = (size_t)call->point->values[STRIDE].number;
    const real *a = (const real *)call->arrays[0] + (size_t)call->point->values[OFFSET].number;
    real *restrict out = call->arrays[1];
    if (may_memcpy && stride == 1) {
        memcpy(out + first, a + first, (end - first) * sizeof(real));
        return;
    }
    for (size_t i = first; i < end; i++)
        out[i] = a[i * stride];
}

static void serial(const GxInvocation *call)
{
    gather(call, 0, call->point->size.n[0], FALSE);
}

/* Each core takes one long range, for which memcpy() can use non-temporal stores. */
static void parallel(const GxInvocation *call)
{
    size_t n = call->point->size.n[0];
    if (n < PARALLEL_MIN) {
        gather(call, 0, n, TRUE);
        return;
    }
#pragma omp parallel
    {
        size_t core = omp_get_thread_num(), cores = omp_get_num_threads();
        gather(call, n * core / cores, n * (core + 1) / cores, TRUE);
    }
}

GX_CPU_VARIANT("copy", "cpu", serial);
GX_CPU_VARIANT("copy", "cpu-parallel", parallel);
