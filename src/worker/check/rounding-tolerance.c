#include "worker/check/rounding-tolerance.h"

#include <float.h>

/* A GPU's functions may be some units in the last place off, and its fast forms tens of them. */
#define SPREADS 16
#define ROUNDINGS 64
/* Over a long sum, errors that all point one way add up to far more than errors to nearest do. So
 * an error of over VISIBLE_SHARE of the largest value is allowed only up to this many times the
 * error to nearest. */
#define ERRORS_TO_NEAREST 128
#define VISIBLE_SHARE 1e-3
/* Most elements are allowed this many times what is enough for TYPICAL_SHARE of them. */
#define TYPICAL_BOUNDS 64
#define TYPICAL_SHARE 0.9
#define EXPONENTS 2048
#define MIN_PARALLEL (1 << 14)

/* Stands for an element that rounding alone can make infinite or undefined. */
#define UNMEASURABLE_BITS 0x7ff8dead7ff8deadU

static gboolean is_unmeasurable(const GxExpected *expected, guint64 index)
{
    gsize size = gx_types[expected->type].size;
    return !gx_type_is_integer(expected->type) &&
           memcmp((const char *)expected->elements + index * size, &(guint64){UNMEASURABLE_BITS},
                  size) == 0;
}

/* Returns how far a run's element is from the expected one, or 0 where that is not finite. */
static double distance(GxExpected *expected, guint64 index, double wanted, double value)
{
    gsize size = gx_types[expected->type].size;
    if (isfinite(value - wanted))
        return fabs(value - wanted);
    if (value != wanted && !(isnan(value) && isnan(wanted)))
        memcpy((char *)expected->elements + index * size, &(guint64){UNMEASURABLE_BITS}, size);
    return 0;
}

/* The exponent field of a number that is not negative. */
static guint exponent_of(double number)
{
    guint64 bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits >> (DBL_MANT_DIG - 1);
}

/* Returns a power of two above TYPICAL_SHARE of the numbers that are counted by exponent. */
static double typical_of(const guint64 *counts, guint64 total)
{
    guint64 below = counts[0];
    int exponent = 0;
    while ((double)below < TYPICAL_SHARE * (double)total)
        below += counts[++exponent];
    return ldexp(DBL_MIN, exponent);
}

GxTolerance gx_tolerance_estimate(GxExpected *expected, const GxRoundedRuns *runs)
{
    gboolean is_wider = expected->type != runs->type;
    double roundoff = gx_types[runs->type].roundoff, spread = 0, largest = 0, to_nearest = 0;
    guint64 counts[EXPONENTS] = {0};
#pragma omp parallel for reduction(max : spread, largest, to_nearest) reduction(+ : counts) if (expected->count > MIN_PARALLEL)
    for (guint64 i = 0; i < expected->count; i++) {
        double wanted = gx_type_load(expected->type, expected->elements, i),
               nearest = gx_type_load(runs->type, runs->nearest, i),
               up = gx_type_load(runs->type, runs->up, i),
               down = gx_type_load(runs->type, runs->down, i);
        double spread_here =
            fmax(distance(expected, i, wanted, nearest),
                 fmax(distance(expected, i, wanted, up), distance(expected, i, wanted, down)));
        double size = isfinite(wanted) ? fabs(wanted) : 0;
        /* With no wider run, the true value is taken to lie midway between the other two. */
        double error = fabs(nearest - (is_wider ? wanted : up / 2 + down / 2));
        spread = MAX(spread, spread_here);
        largest = MAX(largest, size);
        to_nearest = isfinite(error) ? MAX(to_nearest, error) : to_nearest;
        counts[exponent_of(SPREADS * spread_here + ROUNDINGS * roundoff * size)]++;
    }

    /* The midpoint can hit the run to nearest by chance. */
    double plausible = fmax(ERRORS_TO_NEAREST * to_nearest, is_wider ? 0 : 2 * spread);
    double each = fmin(SPREADS * spread, fmax(plausible, VISIBLE_SHARE * largest)) +
                  ROUNDINGS * roundoff * largest;
    each = fmin(each, G_MAXDOUBLE);
    return (GxTolerance){.each = each,
                         .most = fmin(each, TYPICAL_BOUNDS * typical_of(counts, expected->count))};
}

static GxErrorStats compare(const void *got, GxType type, const GxExpected *expected, double bound)
{
    GxErrorStats stats = {0};
#pragma omp parallel for reduction(gx_merge : stats) if (expected->count > MIN_PARALLEL)
    for (guint64 i = 0; i < expected->count; i++) {
        double value = gx_type_load(type, got, i),
               wanted = gx_type_load(expected->type, expected->elements, i);
        /* Long integers may differ where their doubles do not. */
        if (gx_type_is_integer(type) && value == wanted &&
            gx_type_load_bits(type, got, i) != gx_type_load_bits(type, expected->elements, i))
            value = nextafter(value, 0);
        if (is_unmeasurable(expected, i))
            stats.n_unmeasurable++;
        else
            gx_error_stats_add(&stats, i, value, wanted, bound);
    }
    return stats;
}

GxErrorStats gx_tolerance_compare(const void *got, GxType type, const GxExpected *expected,
                                  GxTolerance tolerance)
{
    GxErrorStats stats = compare(got, type, expected, tolerance.each);
    if (stats.n_wrong > 0 || stats.largest_difference <= tolerance.most)
        return stats;
    GxErrorStats strict = compare(got, type, expected, tolerance.most);
    return strict.n_wrong > expected->count / 4 ? strict : stats;
}
