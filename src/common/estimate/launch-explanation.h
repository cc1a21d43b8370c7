/* Adds to a launch's estimate what the Why view and Inspect need to explain it. */
#pragma once

#include "common/estimate/latency-model.h"

/* Sets the details, but for the registers, and the lines. The estimate has its time and its terms.
 * `lifetime_cycles` is a block's latency with the time until the next takes its place. */
void gx_launch_explanation_add(GxEstimate *estimate, const GxModelledLaunch *launch,
                               const GxUnitCosts *costs, const GxBlockLatency *latency,
                               double lifetime_cycles);

/* Sets each term's part in the estimate's time. Nearly all of it goes to the largest term, unless
 * another comes close. The parts add up to 1. */
void gx_launch_explanation_weigh(const GxEstimate *estimate, double weights[GX_N_TERMS]);
