#include "ops/tally.h"

void gx_tally_add_unusual(GxTally *tally, guint64 index, double got, double expected, double bound)
{
    if (got == expected || (isnan(got) && isnan(expected)))
        return;
    tally->n_unmeasurable += !isfinite(got - expected);
    if (!isnan(bound))
        gx_tally_merge(tally, &(GxTally){.n_wrong = 1, .first_wrong = {index, got, expected}});
}

void gx_tally_merge(GxTally *tally, const GxTally *other)
{
    if (other->n_wrong > 0 &&
        (tally->n_wrong == 0 || other->first_wrong.index < tally->first_wrong.index))
        tally->first_wrong = other->first_wrong;
    tally->n_wrong += other->n_wrong;
    tally->n_excused += other->n_excused;
    tally->n_unmeasurable += other->n_unmeasurable;
    tally->is_sample |= other->is_sample;
    tally->largest_difference = MAX(tally->largest_difference, other->largest_difference);
    tally->largest_expected = MAX(tally->largest_expected, other->largest_expected);
}
