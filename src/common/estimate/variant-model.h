/* The performance model of a whole variant: what a point's `compute_ms` would be on a card, if it
 * were timed as docs/user/measuring.md describes. It is a pure function of its arguments. */
#pragma once

#include "common/device/card-rates.h"
#include "common/estimate/estimate.h"
#include "common/estimate/workload.h"
#include "common/job/point.h"

typedef struct {
    const GxDevice *device;
    const GxCardRates *rates;
    const GxPoint *point;       /* for its arrays, its kind of memory and its repeats */
    gboolean warm_cache, traps; /* as in the job */
    /* For each of the workload's launches: a thread's registers, or 0 if they are not known. NULL
     * if none are. */
    const gint64 *registers;
} GxVariantConditions;

/* Returns a new estimate, or NULL if the block of some launch fits no SM. Its terms, its range and
 * its lines are sums over the launches. Its details are of the kernel that takes the most time. */
GxEstimate *gx_variant_model_estimate(const GxWorkload *workload,
                                      const GxVariantConditions *conditions);

/* Adds the cost of launching `count` kernels in a row to the estimate's time, range and terms. */
void gx_variant_model_add_launches(GxEstimate *estimate, const GxCardRates *rates, double count);

/* Returns the time of a clear or a device copy, without its launch, and sets its limit. */
double gx_variant_model_memory_step_ms(const GxCardRates *rates, const GxWorkloadStep *step,
                                       gboolean is_warm, GxTerm *limit);
