/* One launch on one card, as the parts of the model see it. Only launch-model.c makes one. */
#pragma once

#include "common/device/card-rates.h"
#include "common/device/occupancy.h"
#include "common/estimate/cache-model.h"

#include <math.h>

typedef struct {
    const GxLaunchCounts *counts;
    const GxCardRates *rates;
    double sums[GX_N_COUNTS]; /* for a block */
    double blocks, sms;
    double warps; /* in a block */
    GxOccupancy occupancy;
    double resident_blocks; /* on the busiest SM */
    GxCacheTraffic traffic;
    double dram_ns, dram_bytes;
} GxModelledLaunch;

/* Returns the time of two things that partly overlap. With a power of 1 that is their sum, and with
 * higher powers it comes closer to the longer one. */
static inline double gx_overlap(double a, double b, double power)
{
    double longer = fmax(a, b);
    return longer > 0 ? longer * pow(1 + pow(fmin(a, b) / longer, power), 1 / power) : 0;
}

/* Returns a number from 0 to 1, which is 0 if there is no whole. */
static inline double gx_share_of(double part, double whole)
{
    return whole > 0 ? CLAMP(part / whole, 0, 1) : 0;
}
