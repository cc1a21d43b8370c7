/* The CPU variants of `memory-levels`, compiled once for each vector width. */
#include "engine/operation/operation-impl.h"
#include "operations/memory-levels/working-set.h"

#include <omp.h>

typedef guint32 Vector __attribute__((vector_size(GX_VECTOR_BYTES), may_alias));

#define LINE_VECTORS (GX_LINE_WORDS * 4 / GX_VECTOR_BYTES)

/* A chase covers only a part of a large working set. If each call began at the same node, that part
 * would stay in the caches. So a call goes on from where the last one ended; any node will do for
 * the first. */
static void chase(const GxInvocation *call)
{
    const guint32 *a = call->arrays[0];
    guint32 *out = call->arrays[1], *last = call->scratch;
    guint64 i = gx_working_set_cpu_node(*last, gx_working_set_words(call->point));
    out[GX_OUT_START] = (guint32)i;
    for (int step = 0; step < GX_CPU_CHASE_STEPS; step++)
        i = a[i];
    out[GX_OUT_END] = *last = (guint32)i;
}

/* Adds the lines from `first` up to `end` to the sums. The loop is unrolled, so that the loads and
 * not the counting limit its speed in L1. */
static inline void add_lines(Vector *sums, const Vector *a, size_t first, size_t end)
{
#pragma GCC unroll 4
    for (const Vector *line = a + first * LINE_VECTORS; line < a + end * LINE_VECTORS;
         line += LINE_VECTORS) {
#pragma GCC unroll 8
        for (size_t i = 0; i < LINE_VECTORS; i++)
            sums[i] += line[i];
    }
}

/* Each core reads the whole working set, from a starting point of its own, as each of a GPU's SMs
 * does. The laps that are left over are shared out in slices. */
static guint32 sweep_on_core(const Vector *a, size_t lines, size_t laps, size_t core, size_t cores)
{
    Vector sums[LINE_VECTORS] = {0};
    size_t start = lines * core / cores;
    for (size_t lap = laps / cores; lap > 0; lap--) {
        add_lines(sums, a, start, lines);
        add_lines(sums, a, 0, start);
        /* The compiler must not add one lap's sum many times. */
        __asm__ volatile("" : "+r"(a));
    }
    for (size_t lap = 0; lap < laps % cores; lap++) {
        size_t slice = (core + lap) % cores;
        add_lines(sums, a, lines * slice / cores, lines * (slice + 1) / cores);
    }

    Vector all = {0};
    guint32 sum = 0;
    for (size_t i = 0; i < LINE_VECTORS; i++)
        all += sums[i];
    for (size_t i = 0; i < GX_VECTOR_BYTES / 4; i++)
        sum += all[i];
    return sum;
}

static void sweep(const GxInvocation *call)
{
    size_t lines = gx_working_set_words(call->point) / GX_LINE_WORDS;
    size_t laps = gx_working_set_cpu_laps(call->point);
    guint32 sum = 0, *out = call->arrays[1];
#pragma omp parallel reduction(+ : sum)
    sum += sweep_on_core(call->arrays[0], lines, laps, omp_get_thread_num(), omp_get_num_threads());
    out[GX_OUT_END] = 0;
    out[GX_OUT_SUM] = sum;
}

GX_CPU_VARIANT("memory-levels", "cpu-latency", chase);
GX_CPU_VARIANT("memory-levels", "cpu-bandwidth", sweep);
