/* The running score of a comparison between an output and its reference. */
#pragma once

#include <glib.h>
#include <math.h>

typedef struct {
    double largest_difference; /* among finite values */
    double largest_expected;
    guint64 n_wrong;
    guint64 n_unmeasurable; /* with no finite difference, whether wrong or excused */
    guint64 n_excused;      /* for a check that counts them: unequal, but within the bound */
    gboolean is_sample;     /* only some elements were compared one by one */
    struct {
        guint64 index;
        double got, expected;
    } first_wrong;
} GxTally;

void gx_tally_add_unusual(GxTally *tally, guint64 index, double got, double expected, double bound);
void gx_tally_merge(GxTally *tally, const GxTally *other);

/* `bound` is how far rounding can take a right answer from `expected`. An infinite bound allows
 * any number. NAN, for where rounding can overflow or leave a domain, allows anything. */
static inline void gx_tally_add(GxTally *tally, guint64 index, double got, double expected,
                                double bound)
{
    double difference = fabs(got - expected);
    if (G_LIKELY(difference < INFINITY)) {
        tally->largest_difference = MAX(tally->largest_difference, difference);
        tally->largest_expected = MAX(tally->largest_expected, fabs(expected));
        if (G_LIKELY(difference <= bound))
            return;
    }
    gx_tally_add_unusual(tally, index, got, expected, bound);
}

#pragma omp declare reduction(gx_merge:GxTally                                                     \
                              : gx_tally_merge(&omp_out, &omp_in)) initializer(omp_priv = {0})
