#include "ops/host.h"
#include "ops/scan/pieces.h"
#include "ops/vector-sum.h"

#include <omp.h>

static void serial(const GxCall *call)
{
    const real *a = call->arrays[0];
    real *out = call->arrays[1], sum = 0;
    for (size_t i = 0, n = call->point->size.n[0]; i < n; i++) {
        sum += a[i];
        out[i] = sum;
    }
}

static void scan_from(GxTotal before, const real *restrict a, real *restrict out, size_t n)
{
    for (size_t first = 0; first < n; first += GX_SCAN_PIECE) {
        size_t end = MIN(first + GX_SCAN_PIECE, n);
        real offset = (real)before, sum = 0;
#pragma omp simd reduction(inscan, + : sum)
        for (size_t i = first; i < end; i++) {
            sum += a[i];
#pragma omp scan inclusive(sum)
            out[i] = offset + sum;
        }
        before += sum;
    }
}

static void parallel(const GxCall *call)
{
    const real *a = call->arrays[0];
    real *out = call->arrays[1];
    size_t n = call->point->size.n[0];
    if (n < 2 * GX_SCAN_STRETCH) {
        scan_from(0, a, out, n);
        return;
    }

    /* One for each stretch: a small part of the scratch. */
    GxTotal *totals = call->scratch;
    size_t stretches = (n - 1) / GX_SCAN_STRETCH + 1;
#pragma omp parallel
    {
        size_t core = omp_get_thread_num(), cores = omp_get_num_threads(), summed = 0;
        GxTotal before = 0;
        for (size_t round = 0; round < stretches; round += cores) {
            size_t own = round + core, first = MIN(own * GX_SCAN_STRETCH, n);
            size_t count = MIN(GX_SCAN_STRETCH, n - first);
            if (count > 0)
                totals[own] = gx_vector_sum(a + first, count);
#pragma omp barrier
            for (; summed < MIN(own, stretches); summed++)
                before += totals[summed];
            scan_from(before, a + first, out + first, count);
        }
    }
}

GX_CPU_VARIANT("scan", "cpu", serial);
GX_CPU_VARIANT("scan", "cpu-parallel", parallel);
