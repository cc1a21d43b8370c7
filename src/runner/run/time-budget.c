#include "runner/run/time-budget.h"

#include "common/job/launch-config.h"

#include <math.h>

/* In the units of gx_point_work(). The slowest variants take seconds over the first, and about a
 * tenth of a second over the second. */
#define LARGE_WORK 0x1p31
#define TRIAL_WORK 0x1p27
#define TRIAL_GROWTH 8
/* A size with up to this many times the work of the previous size counts as near it. */
#define NEAR_GROWTH 16

/* Returns the part of a short run that may not grow with the size: waking threads, launching, a
 * stall. Scaling that part up would skip large points that are in fact quick. An emulated run is
 * timed only once, so more is allowed for it, and more still for a distant size. */
static double overhead_ms(const GxPoint *point, double growth)
{
    if (point->processor != GX_PROCESSOR_EMULATOR)
        return 0.05;
    return growth > NEAR_GROWTH ? 50 : 2;
}

/* Returns the index of the largest earlier point of the series that is smaller and has a cost, or
 * -1. */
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

double gx_budget_predict_ms(const GxPlan *plan, const double *costs_ms, guint index)
{
    int nearest = nearest_smaller(plan, costs_ms, index);
    if (nearest < 0)
        return 0;
    const GxPoint *point = gx_plan_point(plan, index);
    double growth = gx_point_work(point) / gx_point_work(gx_plan_point(plan, nearest));
    return MAX(costs_ms[nearest] - overhead_ms(point, growth), 0) * growth;
}

double gx_budget_watchdog_ms(const GxPoint *point, const GxDevice *device)
{
    if (point->processor != GX_PROCESSOR_GPU || !device->watchdog ||
        point->variant->kind == GX_VARIANT_COPY)
        return INFINITY;
    /* Each repeat and each step is taken to be a launch of its own. */
    return GX_WATCHDOG_MS * (double)gx_point_repeats(point) *
           fmax(gx_point_role(point, GX_ROLE_STEPS, 1), 1);
}

double gx_budget_limit_ms(const GxPlan *plan, const double *costs_ms, guint index,
                          const GxDevice *device)
{
    double budget_ms = 1000 * plan->settings.budget_s;
    if (nearest_smaller(plan, costs_ms, index) >= 0)
        return budget_ms;
    /* A budget above the watchdog's limit is the user's choice, and is respected. */
    double watchdog_ms = gx_budget_watchdog_ms(gx_plan_point(plan, index), device);
    return CLAMP(watchdog_ms, budget_ms, GX_FIRST_SIZE_BUDGETS * budget_ms);
}

/* Returns how many times a trial's work the point must have for that trial to be worth its time;
 * INFINITY if it needs no trial. */
static double least_growth_for_trial(const GxPlan *plan, const double *costs_ms, guint index,
                                     const GxDevice *device)
{
    const GxPoint *point = gx_plan_point(plan, index);
    gboolean on_gpu = point->processor == GX_PROCESSOR_GPU;
    gboolean can_freeze_display = isfinite(gx_budget_watchdog_ms(point, device));
    int nearest = nearest_smaller(plan, costs_ms, index);
    if (nearest < 0)
        return on_gpu && !can_freeze_display ? INFINITY : LARGE_WORK / TRIAL_WORK;

    /* A run that is mostly overhead predicts nothing. That is harmless if the next size is near. */
    double growth = gx_point_work(point) / gx_point_work(gx_plan_point(plan, nearest));
    if (costs_ms[nearest] >= (on_gpu ? 1 : 2 * overhead_ms(point, growth)) ||
        (growth <= NEAR_GROWTH && !can_freeze_display))
        return INFINITY;
    return on_gpu ? LARGE_WORK / TRIAL_WORK : 2;
}

gboolean gx_budget_trial(const GxPlan *plan, const double *costs_ms, guint index,
                         const GxDevice *device, guint round, GxPoint *trial)
{
    *trial = *gx_plan_point(plan, index);
    double most = TRIAL_WORK * pow(TRIAL_GROWTH, round);
    if (gx_point_work(trial) <= most * least_growth_for_trial(plan, costs_ms, index, device) ||
        (trial->block.rank > 0 && !trial->automatic_grid))
        return FALSE;

    /* Parameters count as work too, so the smallest size may not be small enough. */
    for (GxShape last = {0}; gx_point_work(trial) > most && !gx_shape_equal(&last, &trial->size);) {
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
