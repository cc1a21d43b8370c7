/* The performance model of one launch: a pure function of what was counted and of the card. */
#pragma once

#include "common/device/card-rates.h"
#include "common/estimate/estimate.h"
#include "common/estimate/launch-counts.h"

typedef struct {
    const GxDevice *device;
    const GxCardRates *rates;
    gint64 registers; /* for each thread; 0 if not known, and the counter's guess is used */
    gboolean is_warm; /* an earlier launch has just used the same arrays; else L2 is empty */
} GxLaunchConditions;

/* Returns the time from the start of the first block to the end of the last, with its range, terms,
 * details and lines. The cost of launching is not included. Returns NULL if no block fits an SM. */
GxEstimate *gx_launch_model_estimate(const GxLaunchCounts *counts,
                                     const GxLaunchConditions *conditions);

/* Returns how many different bytes of global memory the launch reads, or writes. */
double gx_launch_model_distinct_bytes(const GxLaunchCounts *counts, gboolean written);
