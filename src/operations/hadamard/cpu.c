/* The CPU variants of `hadamard`, compiled once for each vector width and each type, as `real`. */
#include "engine/operation/nontemporal-stores.h"
#include "engine/operation/operation-impl.h"

static void multiply(const void *call, size_t first, size_t count, real *restrict to)
{
    void *const *arrays = ((const GxInvocation *)call)->arrays;
    const real *a = arrays[0], *b = arrays[1], *c = arrays[2];
    if (c) {
        for (size_t i = first; i < first + count; i++)
            to[i - first] = a[i] * b[i] * c[i];
    } else {
        for (size_t i = first; i < first + count; i++)
            to[i - first] = a[i] * b[i];
    }
}

static void serial(const GxInvocation *call)
{
    multiply(call, 0, (size_t)gx_shape_volume(&call->point->size), call->arrays[3]);
}

static void parallel(const GxInvocation *call)
{
    gx_fill_in_parallel(multiply, call, call->arrays[3],
                        (size_t)gx_shape_volume(&call->point->size));
}

GX_CPU_VARIANT("hadamard", "cpu", serial);
GX_CPU_VARIANT("hadamard", "cpu-parallel", parallel);
