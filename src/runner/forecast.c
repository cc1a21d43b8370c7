#include "runner/forecast.h"

#include "core/launch.h"

/* In the units of gx_point_work(). The slowest variants take seconds over the first, and about a
 * tenth of a second over the second. */
#define LARGE_WORK 0x1p31
#define TRIAL_WORK 0x1p27

/* The part of a short run that may not grow with the size: waking threads, launching, a stall.
 * Scaling it up would skip large points that are in fact quick. An emulated run is not a median of
 * many, so it is trusted less, and the less the further it is stretched. */
static double overhead_ms(const GxPoint *point, double growth)
{
    if (point->processor != GX_PROCESSOR_EMULATOR)
        return 0.05;
    return growth > 16 ? 50 : 2;
}

/* The largest earlier point of the series that is smaller and has a cost, or -1. */
static int nearest_smaller(const GxPlan *plan, const double *costs_ms, guint index)
{
    const GxPoint *point = gx_plan_point(plan, index);
    double work = gx_point_work(point), most = 0;
    int nearest = -1;
    for (guint i = 0; i < index; i++) {
        const GxPoint *earlier = gx_plan_point(plan, i);
        double earlier_work =
            costs_ms[i] > 0 && gx_point_same_series(earlier, point) ? gx_point_work(earlier) : 0;
        if (earlier_work < work && earlier_work > most) {
            most = earlier_work;
            nearest = (int)i;
        }
    }
    return nearest;
}

double gx_forecast_ms(const GxPlan *plan, const double *costs_ms, guint index)
{
    int nearest = nearest_smaller(plan, costs_ms, index);
    if (nearest < 0)
        return 0;
    const GxPoint *point = gx_plan_point(plan, index);
    double growth = gx_point_work(point) / gx_point_work(gx_plan_point(plan, nearest));
    return MAX(costs_ms[nearest] - overhead_ms(point, growth), 0) * growth;
}

gboolean gx_forecast_trial(const GxPlan *plan, const double *costs_ms, guint index,
                           const GxDevice *device, GxPoint *trial)
{
    /* A small launch leaves most of a GPU idle, and so says little about a large one. */
    *trial = *gx_plan_point(plan, index);
    if (trial->processor == GX_PROCESSOR_GPU || gx_point_work(trial) <= LARGE_WORK ||
        (trial->block.rank > 0 && !trial->automatic_grid) ||
        nearest_smaller(plan, costs_ms, index) >= 0)
        return FALSE;

    /* Parameters count as work too, so the smallest size may not be small enough. */
    for (GxShape last = {0};
         gx_point_work(trial) > TRIAL_WORK && !gx_shape_equal(&last, &trial->size);) {
        last = trial->size;
        /* Halving keeps a power of two, which some variants need. */
        for (guint i = 0; i < last.rank; i++)
            trial->size.n[i] -= last.n[i] < 4 ? 0 : last.n[i] / (last.rank == 1 ? 2 : 4);
    }
    GxShape block = trial->block;
    if (block.rank > 0)
        g_free(gx_launch_choose(trial, &block, &(GxShape){0}, device));
    return TRUE;
}
