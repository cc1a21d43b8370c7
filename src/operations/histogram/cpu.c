/* The CPU variants of `histogram`, compiled once for each vector width and each type, as `real`. */
#include "engine/operation/operation-impl.h"

#include <omp.h>

#define BINS 256
#define TABLES 8

/* Below these many bytes, the extra tables and the other cores cost more than they save. */
#define WORTH_TABLES (1 << 12)
#define PARALLEL_MIN (1 << 15)

static void count(const guint8 *restrict a, size_t n, int *restrict counts)
{
    for (size_t i = 0; i < n; i++)
        counts[a[i]]++;
}

/* An increment waits for the one before it on the same counter, so neighbouring bytes go to
 * different tables. The padding keeps a bin's counters from lying 4 KiB apart, which would make the
 * processor treat them as one address. */
static void count_in_tables(const guint8 *restrict a, size_t n, int *restrict counts)
{
    int tables[TABLES][BINS + 16] = {{0}};
    size_t i = 0;
    for (; i + TABLES <= n; i += TABLES)
        for (size_t table = 0; table < TABLES; table++)
            tables[table][a[i + table]]++;
    count(a + i, n - i, counts);
    for (size_t table = 0; table < TABLES; table++)
        for (size_t bin = 0; bin < BINS; bin++)
            counts[bin] += tables[table][bin];
}

static void serial(const GxInvocation *call)
{
    memset(call->arrays[1], 0, BINS * sizeof(int));
    count(call->arrays[0], call->point->size.n[0], call->arrays[1]);
}

static void parallel(const GxInvocation *call)
{
    const guint8 *a = call->arrays[0];
    int *out = call->arrays[1];
    size_t n = call->point->size.n[0];
    memset(out, 0, BINS * sizeof(int));
    if (n < PARALLEL_MIN) {
        (n < WORTH_TABLES ? count : count_in_tables)(a, n, out);
        return;
    }
#pragma omp parallel reduction(+ : out[:BINS])
    {
        size_t core = omp_get_thread_num(), cores = omp_get_num_threads();
        size_t first = n * core / cores;
        count_in_tables(a + first, n * (core + 1) / cores - first, out);
    }
}

GX_CPU_VARIANT("histogram", "cpu", serial);
GX_CPU_VARIANT("histogram", "cpu-parallel", parallel);
