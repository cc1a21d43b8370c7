/* Works out how long each unit of a card is busy with a launch. */
#pragma once

#include "common/estimate/estimate.h"
#include "common/estimate/modelled-launch.h"

/* What a block, or one source line of it, costs each term. A term may have a unit in each SM and
 * one for the whole card, and then the busier one counts. */
typedef struct {
    double sm_cycles[GX_N_TERMS];
    double card_ns[GX_N_TERMS];
    /* Parts of GX_TERM_L1_SHARED: with the shuffles, and with constant memory. */
    double shared_cycles, texture_cycles;
    double l2_sectors, l2_read_sectors;
} GxUnitCosts;

/* Sets the launch's members for DRAM, which the functions below need. */
void gx_throughput_model_add_dram(GxModelledLaunch *launch);

/* `counts` are the launch's sums, or those of one line. */
GxUnitCosts gx_throughput_model_costs(const GxModelledLaunch *launch, const double *counts);

/* Returns the time for which the launch's atomics in global memory wait for each other. Sets
 * `at_one_address` to whether most of that is at a single address. */
double gx_throughput_model_contention_ns(const GxModelledLaunch *launch, gboolean *at_one_address);
