#include "ops/host.h"
#include "ops/scan/pieces.h"
#include "ops/stream.h"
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

/* With `next`, the output is streamed, and as much of the next stretch is fetched meanwhile. */
static void scan_from(GxTotal before, const real *restrict a, real *restrict out, size_t n,
                      const real *next)
{
    _Alignas(64) real held[GX_SCAN_PIECE];
    for (size_t first = 0; first < n; first += GX_SCAN_PIECE) {
        size_t count = MIN(GX_SCAN_PIECE, n - first);
        real offset = (real)before, sum = 0, *to = next ? held : out + first;
        for (size_t i = 0; next && i < count; i += 64 / sizeof(real))
            __builtin_prefetch(next + first + i, 0, 2);
#pragma omp simd reduction(inscan, + : sum)
        for (size_t i = 0; i < count; i++) {
            sum += a[first + i];
#pragma omp scan inclusive(sum)
            to[i] = offset + sum;
        }
        if (next)
            gx_stream(out + first, held, count * sizeof(real));
        before += sum;
    }
}

static void parallel(const GxCall *call)
{
    const real *a = call->arrays[0];
    real *out = call->arrays[1];
    size_t n = call->point->size.n[0];
    if (n < 2 * GX_SCAN_STRETCH) {
        scan_from(0, a, out, n, NULL);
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
            scan_from(before, a + first, out + first, count,
                      n * sizeof(real) < GX_WORTH_STREAMING
                          ? NULL
                          : a + MIN(first + cores * GX_SCAN_STRETCH, n - count));
        }
        gx_stream_end();
    }
}

GX_CPU_VARIANT("scan", "cpu", serial);
GX_CPU_VARIANT("scan", "cpu-parallel", parallel);
