#include "runner/forecast.h"

/* The part of a short run that may not grow with the size: waking threads, launching, a stall.
 * Scaling it up would skip large points that are in fact quick. An emulated run is not a median of
 * many, so it is trusted less, and the less the further it is stretched. */
static double overhead_ms(const GxPoint *point, double growth)
{
    if (point->processor != GX_PROCESSOR_EMULATOR)
        return 0.05;
    return growth > 16 ? 50 : 2;
}

double gx_forecast_ms(const GxPlan *plan, const double *costs_ms, guint index)
{
    const GxPoint *point = gx_plan_point(plan, index);
    double work = gx_point_work(point), nearest = 0, forecast = 0;
    for (guint i = 0; i < index; i++) {
        const GxPoint *earlier = gx_plan_point(plan, i);
        if (costs_ms[i] <= 0 || !gx_point_same_series(earlier, point))
            continue;
        double earlier_work = gx_point_work(earlier);
        if (earlier_work < work && earlier_work > nearest) {
            nearest = earlier_work;
            double growth = work / earlier_work;
            forecast = MAX(costs_ms[i] - overhead_ms(point, growth), 0) * growth;
        }
    }
    return forecast;
}
