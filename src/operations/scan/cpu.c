/* The CPU variants of `scan`, compiled once for each vector width and each type, as `real`. */
#include "engine/operation/nontemporal-stores.h"
#include "engine/operation/operation-impl.h"
#include "engine/operation/vector-sum.h"
#include "operations/scan/cpu-piece-sizes.h"

#include <omp.h>

static void serial(const GxInvocation *call)
{
    const real *a = call->arrays[0];
    real *out = call->arrays[1], sum = 0;
    for (size_t i = 0, n = call->point->size.n[0]; i < n; i++) {
        sum += a[i];
        out[i] = sum;
    }
}

typedef real Four __attribute__((vector_size(4 * sizeof(real)), aligned(sizeof(real)), may_alias));

#define LAST_OF(four)                                                                              \
    (Four)                                                                                         \
    {                                                                                              \
        (four)[3], (four)[3], (four)[3], (four)[3]                                                 \
    }

/* Scans one piece, and returns its total. Only one addition in sixteen depends on the sixteen
 * elements before. */
static inline real scan_piece(real offset, const real *restrict a, real *restrict to, size_t count)
{
    Four before = {0};
    size_t i = 0;
    for (; i + 16 <= count; i += 16) {
        Four within = {0}, start = before + offset;
#pragma GCC unroll 4
        for (size_t j = 0; j < 16; j += 4) {
            Four sums = *(const Four *)&a[i + j];
            sums += (Four){0, sums[0], sums[1], sums[2]};
            sums += (Four){0, 0, sums[0], sums[1]};
            sums += within;
            *(Four *)&to[i + j] = start + sums;
            within = LAST_OF(sums);
        }
        before += within;
    }
    real sum = before[0];
    for (; i < count; i++) {
        sum += a[i];
        to[i] = offset + sum;
    }
    return sum;
}

/* If `next` is not NULL, the output is written with non-temporal stores, and the same amount of
 * `next` is prefetched meanwhile. */
static void scan_from(GxTotal before, const real *restrict a, real *restrict out, size_t n,
                      const real *next)
{
    _Alignas(64) real held[GX_SCAN_PIECE];
    for (size_t first = 0; first < n; first += GX_SCAN_PIECE) {
        size_t count = MIN(GX_SCAN_PIECE, n - first);
        real *to = next ? held : out + first;
        for (size_t i = 0; next && i < count; i += 64 / sizeof(real))
            __builtin_prefetch(next + first + i, 0, 2);
        real sum = scan_piece((real)before, a + first, to, count);
        if (next)
            gx_nontemporal_copy(out + first, held, count * sizeof(real));
        before += sum;
    }
}

static void parallel(const GxInvocation *call)
{
    const real *a = call->arrays[0];
    real *out = call->arrays[1];
    size_t n = call->point->size.n[0];
    if (n < 2 * GX_SCAN_STRETCH) {
        scan_from(0, a, out, n, NULL);
        return;
    }

    /* There is one total for each stretch, which takes only a small part of the scratch memory. */
    GxTotal *totals = call->scratch;
    size_t stretches = (n - 1) / GX_SCAN_STRETCH + 1;
#pragma omp parallel
    {
        size_t core = omp_get_thread_num(), cores = omp_get_num_threads(), summed = 0;
        GxTotal before = 0;
        for (size_t round = 0; round < stretches; round += cores) {
            size_t stretch = round + core, first = MIN(stretch * GX_SCAN_STRETCH, n);
            size_t count = MIN(GX_SCAN_STRETCH, n - first);
            if (count > 0)
                totals[stretch] = gx_vector_sum(a + first, count);
#pragma omp barrier
            for (; summed < MIN(stretch, stretches); summed++)
                before += totals[summed];
            scan_from(before, a + first, out + first, count,
                      n * sizeof(real) < GX_NONTEMPORAL_MIN
                          ? NULL
                          : a + MIN(first + cores * GX_SCAN_STRETCH, n - count));
        }
        gx_nontemporal_fence();
    }
}

GX_CPU_VARIANT("scan", "cpu", serial);
GX_CPU_VARIANT("scan", "cpu-parallel", parallel);
