/* The reference for a long sum, and how far rounding can take a computed one from it. */
#pragma once

#include "core/type.h"
#include "ops/tally.h"

/* What the bounds need to know of a run of terms. */
typedef struct {
    double high, low;          /* their sum, to twice double's precision */
    double positive, negative; /* the magnitudes of the finite terms of each sign, summed */
    double largest;            /* of those magnitudes */
    double least, most;        /* of the sums so far, starting with 0 */
    double grain;              /* the largest power of two that divides every term */
} GxSum;

#define GX_SUM_EMPTY ((GxSum){.grain = INFINITY})

static inline double gx_sum_value(const GxSum *sum)
{
    return isfinite(sum->high) ? sum->high + sum->low : sum->high;
}

/* Knuth's two-sum: what the addition loses is itself a double. */
static inline void gx_sum_carry(GxSum *sum, double term)
{
    double total = sum->high + term, taken = total - sum->high;
    sum->low += (sum->high - (total - taken)) + (term - taken);
    sum->high = total;
}

static inline void gx_sum_add(GxSum *sum, double term)
{
    gx_sum_carry(sum, term);
    sum->least = MIN(sum->least, sum->high);
    sum->most = MAX(sum->most, sum->high);
    double size = fabs(term);
    if (size == 0 || !isfinite(size))
        return;
    double above = term / 2 + size / 2; /* the term, or 0: a branch on its sign is slow */
    sum->positive += above;
    sum->negative += size - above;
    sum->largest = MAX(sum->largest, size);

    union {
        double number;
        guint64 bits;
    } rest = {size};
    rest.bits = rest.bits << 12 ? rest.bits & (rest.bits - 1) : 0;
    sum->grain = MIN(sum->grain, size - rest.number);
}

/* An array is surveyed in parts of this many elements, on all cores. */
#define GX_SUM_PART 16384

/* Entry i describes everything before part i, and the last entry all `n` elements. Free it with
 * g_free(). */
GxSum *gx_sum_survey(GxType type, const void *terms, guint64 n);

static inline guint64 gx_sum_parts(guint64 n)
{
    return (n + GX_SUM_PART - 1) / GX_SUM_PART;
}

/* How a variant adds. */
typedef struct {
    /* The most additions that can round on any term's way into the sum, besides the links. */
    double depth;
    /* How many additions, in all, join the sums of neighbouring runs of terms. */
    double links;
    /* The additions are a GPU's atomics, which in f32 flush subnormal numbers to zero. */
    gboolean flushes;
} GxSumOrder;

/* Covers every way to add `n` terms. */
static inline GxSumOrder gx_sum_any_order(guint64 n)
{
    return (GxSumOrder){.depth = (double)n - 1, .flushes = TRUE};
}

/* An order, worked into factors, for sums of at most `n` terms. */
typedef struct {
    const GxTypeInfo *type;
    double of_whole, of_depth, of_links, flushed;
} GxSumRule;

GxSumRule gx_sum_rule(GxType type, GxSumOrder order, guint64 n);

/* Up to this magnitude, the type holds every sum of these terms exactly. */
static inline double gx_sum_exact_limit(const GxSum *sum, const GxTypeInfo *type)
{
    return sum->grain / type->roundoff;
}

/* Judges one computed sum of a floating-point type. */
void gx_sum_tally(GxTally *tally, guint64 index, double got, const GxSum *sum,
                  const GxSumRule *rule);

/* Judges the running sums from `first` up to `end`. `sum` is of the terms before them. */
void gx_sum_tally_running(GxTally *tally, GxType type, const void *terms, const void *sums,
                          guint64 first, guint64 end, GxSum sum, GxSumRule rule);

/* If a running total ended at `got` because it grew too large to notice any further term, says so;
 * else NULL. */
char *gx_sum_explain_stall(GxType type, double got, const GxSum *sum);
