/* Statistics that are gathered while an output is compared with its reference. */
#pragma once

#include <glib.h>
#include <math.h>

typedef struct {
    double largest_difference; /* among finite values */
    double largest_expected;
    guint64 n_wrong;
    guint64 n_unmeasurable; /* elements with no finite difference, whether wrong or tolerated */
    guint64 n_tolerated;    /* unequal, but within the bound; only some checks count these */
    gboolean is_sample;     /* only some elements were compared one by one */
    struct {
        guint64 index;
        double got, expected;
    } first_wrong;
} GxErrorStats;

/* The slow path of gx_error_stats_add(), for an element that is beyond its bound or not finite. */
void gx_error_stats_add_unusual(GxErrorStats *stats, guint64 index, double got, double expected,
                                double bound);
void gx_error_stats_merge(GxErrorStats *stats, const GxErrorStats *other);

/* Compares one element. `bound` is how far rounding can take a correct result from `expected`. An
 * infinite bound allows any finite number. A bound of NAN allows anything; use it where rounding
 * can overflow or leave a function's domain. */
static inline void gx_error_stats_add(GxErrorStats *stats, guint64 index, double got,
                                      double expected, double bound)
{
    double difference = fabs(got - expected);
    if (G_LIKELY(difference < INFINITY)) {
        stats->largest_difference = MAX(stats->largest_difference, difference);
        stats->largest_expected = MAX(stats->largest_expected, fabs(expected));
        if (G_LIKELY(difference <= bound))
            return;
    }
    gx_error_stats_add_unusual(stats, index, got, expected, bound);
}

/* Lets a parallel loop gather statistics with reduction(gx_merge : stats). */
#pragma omp declare reduction(gx_merge:GxErrorStats                                                \
                              : gx_error_stats_merge(&omp_out, &omp_in))                           \
    initializer(omp_priv = {0})
