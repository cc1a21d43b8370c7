/* The CPU variants of `vector-add`, compiled once for each vector width and each type, as
 * `real`. */
#include "engine/operation/nontemporal-stores.h"
#include "engine/operation/operation-impl.h"

static void add(const void *call, size_t first, size_t count, real *restrict to)
{
    void *const *arrays = ((const GxInvocation *)call)->arrays;
    const real *a = (const real *)arrays[0] + first, *b = (const real *)arrays[1] + first;
    for (size_t i = 0; i < count; i++)
        to[i] = a[i] + b[i];
}

static void serial(const GxInvocation *call)
{
    add(call, 0, call->point->size.n[0], call->arrays[2]);
}

static void parallel(const GxInvocation *call)
{
    gx_fill_in_parallel(add, call, call->arrays[2], call->point->size.n[0]);
}

GX_CPU_VARIANT("vector-add", "cpu", serial);
GX_CPU_VARIANT("vector-add", "cpu-parallel", parallel);
