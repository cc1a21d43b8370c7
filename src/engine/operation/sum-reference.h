/* The reference for a long sum, and a bound on how far rounding can take a computed sum from it.
 * reduce and scan use these. */
#pragma once

#include "common/util/element-type.h"
#include "engine/operation/error-stats.h"

/* What the error bounds need to know about a sequence of terms. */
typedef struct {
    double high, low;          /* their sum, to twice double's precision */
    double positive, negative; /* the magnitudes of the finite terms of each sign, summed */
    double largest;            /* the largest magnitude of a term */
    double least, most;        /* the range of the running sum, which starts at 0 */
    double grain;              /* the largest power of two that divides every term */
} GxSum;

#define GX_SUM_EMPTY ((GxSum){.grain = INFINITY})

static inline double gx_sum_value(const GxSum *sum)
{
    return isfinite(sum->high) ? sum->high + sum->low : sum->high;
}

/* Adds a term with Knuth's two-sum: the rounding error of an addition is itself a double, and is
 * kept in `low`. */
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
    double above = term / 2 + size / 2; /* max(term, 0), without a slow branch on the sign */
    sum->positive += above;
    sum->negative += size - above;
    sum->largest = MAX(sum->largest, size);

    /* Clearing the lowest set bit of the significand finds the largest power of two that divides
     * the term. */
    union {
        double number;
        guint64 bits;
    } rest = {size};
    rest.bits = rest.bits << 12 ? rest.bits & (rest.bits - 1) : 0;
    sum->grain = MIN(sum->grain, size - rest.number);
}

/* An array is summed in parts of this many elements, on all cores. */
#define GX_SUM_PART 16384

/* Returns gx_sum_parts(n) + 1 sums. Entry i covers all the terms before part i, so the last covers
 * all `n`. The caller frees the array with g_free(). */
GxSum *gx_sum_by_parts(GxType type, const void *terms, guint64 n);

static inline guint64 gx_sum_parts(guint64 n)
{
    return (n + GX_SUM_PART - 1) / GX_SUM_PART;
}

/* The order in which a variant adds, as far as it matters for rounding. */
typedef struct {
    /* The largest number of additions that can round on one term's path into the sum, not counting
     * the links. */
    double depth;
    /* The total number of links, which are additions that join the sums of neighbouring runs of
     * terms. */
    double links;
    /* The additions are a GPU's atomics, which in f32 flush subnormal numbers to zero. */
    gboolean flushes;
} GxSumOrder;

/* Returns an order whose bound covers every way to add `n` terms. */
static inline GxSumOrder gx_sum_any_order(guint64 n)
{
    return (GxSumOrder){.depth = (double)n - 1, .flushes = TRUE};
}

/* The factors of the error bound for one order, for sums of at most `n` terms. */
typedef struct {
    const GxTypeInfo *type;
    double of_whole, of_depth, of_links, flushed;
} GxSumRule;

GxSumRule gx_sum_rule(GxType type, GxSumOrder order, guint64 n);

/* Returns the magnitude up to which the type holds every sum of these terms exactly. */
static inline double gx_sum_exact_limit(const GxSum *sum, const GxTypeInfo *type)
{
    return sum->grain / type->roundoff;
}

/* Compares a floating-point sum with its reference, and adds it to `stats` as element 0. */
void gx_sum_check(GxErrorStats *stats, double got, const GxSum *sum, const GxSumRule *rule);

/* Does the same for the running sums from `first` up to `end`. `sum` covers the terms before
 * `first`. */
void gx_sum_check_running(GxErrorStats *stats, GxType type, const void *terms, const void *sums,
                          guint64 first, guint64 end, GxSum sum, GxSumRule rule);

/* Returns a translated explanation if a running total stopped at `got` because it had grown too
 * large for any further term to change it; otherwise NULL. The caller frees it. */
char *gx_sum_explain_stall(GxType type, double got, const GxSum *sum);
