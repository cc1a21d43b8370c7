#include "engine/operation/error-stats.h"

void gx_error_stats_add_unusual(GxErrorStats *stats, guint64 index, double got, double expected,
                                double bound)
{
    if (got == expected || (isnan(got) && isnan(expected)))
        return;
    stats->n_unmeasurable += !isfinite(got - expected);
    if (!isnan(bound))
        gx_error_stats_merge(stats,
                             &(GxErrorStats){.n_wrong = 1, .first_wrong = {index, got, expected}});
}

void gx_error_stats_merge(GxErrorStats *stats, const GxErrorStats *other)
{
    if (other->n_wrong > 0 &&
        (stats->n_wrong == 0 || other->first_wrong.index < stats->first_wrong.index))
        stats->first_wrong = other->first_wrong;
    stats->n_wrong += other->n_wrong;
    stats->n_tolerated += other->n_tolerated;
    stats->n_unmeasurable += other->n_unmeasurable;
    stats->is_sample |= other->is_sample;
    stats->largest_difference = MAX(stats->largest_difference, other->largest_difference);
    stats->largest_expected = MAX(stats->largest_expected, other->largest_expected);
}
