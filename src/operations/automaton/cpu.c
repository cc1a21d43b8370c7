/* The CPU variants of `automaton`, compiled once for each vector width and each type, as `real`. */
#include "engine/operation/operation-impl.h"

#include <omp.h>

#define HALO ((size_t)64)
#define WIDEST ((size_t)2048) /* the most cells of a row that one core takes at a time */
#define PARALLEL_MIN (1 << 17)

typedef struct {
    int *out;
    size_t n, steps;
    int rule;
} History;

static History begin(const GxInvocation *call)
{
    const GxPoint *point = call->point;
    memcpy(call->arrays[1], call->arrays[0], point->size.n[0] * sizeof(int));
    return (History){call->arrays[1], point->size.n[0],
                     (size_t)gx_point_value(point, "steps")->number,
                     (int)gx_point_value(point, "rule")->number};
}

static inline int next_state(int rule, int left, int middle, int right)
{
    return rule >> (4 * (left != 0) + 2 * (middle != 0) + (right != 0)) & 1;
}

static void serial(const GxInvocation *call)
{
    History h = begin(call);
    for (int *row = h.out; row < h.out + h.steps * h.n; row += h.n) {
        int *next = row + h.n;
        next[0] = next_state(h.rule, row[h.n - 1], row[0], row[1 % h.n]);
        for (size_t i = 1; i + 1 < h.n; i++)
            next[i] = next_state(h.rule, row[i - 1], row[i], row[i + 1]);
        next[h.n - 1] = next_state(h.rule, row[(2 * h.n - 2) % h.n], row[h.n - 1], row[0]);
    }
}

/* Takes part of a row through up to HALO steps. Each step invalidates one more cell of the halo, so
 * the cores need to synchronise only every HALO steps. */
static void advance_stretch(const History *h, size_t step, size_t left, size_t width)
{
    int rows[2][WIDEST + 2 * HALO] = {0};
    size_t length = width + 2 * HALO, steps = MIN(HALO, h->steps - step);
    for (size_t i = 0, at = (left + HALO * h->n - HALO) % h->n; i < length; i++) {
        rows[0][i] = h->out[step * h->n + at] != 0;
        at = at + 1 < h->n ? at + 1 : 0;
    }
    for (size_t s = 1; s <= steps; s++) {
        const int *restrict row = rows[(s - 1) % 2];
        int *restrict next = rows[s % 2], rule = h->rule;
        for (size_t i = s; i < length - s; i++)
            next[i] = rule >> (4 * row[i - 1] + 2 * row[i] + row[i + 1]) & 1;
        memcpy(&h->out[(step + s) * h->n + left], &next[HALO], width * sizeof(int));
    }
}

static void parallel(const GxInvocation *call)
{
    History h = begin(call);
    size_t threads = h.n * h.steps < PARALLEL_MIN ? 1 : omp_get_max_threads();
    size_t width = CLAMP((h.n + threads - 1) / threads, 2 * HALO, WIDEST);
#pragma omp parallel if (threads > 1)
    for (size_t step = 0; step < h.steps; step += HALO) {
#pragma omp for
        for (size_t left = 0; left < h.n; left += width)
            advance_stretch(&h, step, left, MIN(width, h.n - left));
    }
}

GX_CPU_VARIANT("automaton", "cpu", serial);
GX_CPU_VARIANT("automaton", "cpu-parallel", parallel);
