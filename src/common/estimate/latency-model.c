#include "common/estimate/latency-model.h"

/* The latencies come from the card's profile. The numbers here say how they combine, and are the
 * same for every card. docs/dev/performance-model.md tells how they were chosen. */

/* The share by which a load of a whole line is slower than one of a sector; and by which the
 * slowest of several lines is slower again, each time that their number doubles. */
#define L2_WHOLE_LINE 0.2
#define DRAM_WHOLE_LINE 0.08
#define L2_DOUBLING 0.04
#define DRAM_DOUBLING 0.07
/* Neighbouring lines tend to hit or miss together. So n lines have the chances of n to this power,
 * in L1 and in L2. */
#define L1_INDEPENDENCE 0.3
#define L2_INDEPENDENCE 0.5
/* How much a barrier or a block's end makes a warp wait for other warps' loads, as a power. */
#define JOIN_POWER 0.4
/* The share of the first wave's hits in L2 that must still wait for DRAM. */
#define FIRST_WAVE_SHARE 0.25
#define ATOMIC_FACTOR 1.3 /* of L2's latency */
#define BRANCH_FACTOR 1.3 /* with the wait for its condition */
/* The latencies of DRAM that a block loses if it waits for the results of the blocks before it. */
#define POLLING_LATENCIES 8

/* What a warp needs that has its scheduler to itself: so many times the cycles of its arithmetic,
 * these cycles for each request, and this share of the latency of the shorter library functions. */
#define ALONE_FACTOR 1.2
#define REQUEST_CYCLES 2
#define FUNCTION_SHARE 0.5
#define ALONE_POWER 1.5 /* for gx_overlap(), with the chain of dependent instructions */

/* Returns how many lines are on their way when a new load of the critical path is awaited. */
static double count_awaited_lines(const GxModelledLaunch *launch)
{
    const GxLaunchCounts *counts = launch->counts;
    double steps = fmax(counts->path[GX_PATH_NEW_LOAD], 1),
           busy_warps = CLAMP(1 / counts->busiest_warp, 1, launch->warps);
    double joins = fmin((counts->path[GX_PATH_BARRIER] + 1) / steps, 1);
    double own = fmax(launch->sums[GX_COUNT_NEW_LOAD_LINES] / launch->warps / steps, 1);
    return own * pow(busy_warps, pow(joins, JOIN_POWER));
}

static double memory_cycles(const GxModelledLaunch *launch, const GxUnitCosts *costs)
{
    const GxCardRates *rates = launch->rates;
    const GxCacheTraffic *traffic = &launch->traffic;
    const double *path = launch->counts->path;
    double lines = count_awaited_lines(launch),
           width = gx_share_of(launch->counts->path_sectors - 1, 3);
    double l1 = rates->l1_latency_cycles;
    double l2 = rates->l2_latency_cycles * (1 + width * L2_WHOLE_LINE);
    double dram = rates->dram_latency_cycles * (1 + width * DRAM_WHOLE_LINE);
    double again = l1 + (l2 - l1) * (1 - pow(1 - fmin(traffic->repeat_wait_share, 1), 1 + width)) +
                   (dram - l2) * traffic->repeat_dram_share;

    l2 *= 1 + L2_DOUBLING * log2(lines);
    dram *= 1 + DRAM_DOUBLING * log2(lines);
    double from_dram = gx_share_of(traffic->dram_bytes[GX_UNIT_READ_SECTORS],
                                   launch->blocks * costs->l2_read_sectors * GX_SECTOR_BYTES);
    /* The blocks of the first wave start together, and all wait for the data that they share. */
    if (from_dram > 0)
        from_dram += (1 - from_dram) * FIRST_WAVE_SHARE *
                     gx_share_of(launch->resident_blocks * launch->sms, launch->blocks);
    double miss = l2 + (dram - l2) * (1 - pow(1 - from_dram, pow(lines, L2_INDEPENDENCE)));
    double first =
        l1 + (miss - l1) * (1 - pow(1 - traffic->new_wait_share, pow(lines, L1_INDEPENDENCE)));
    return path[GX_PATH_NEW_LOAD] * first + path[GX_PATH_REPEATED_LOAD] * again +
           path[GX_PATH_L2_ACCESS] * ATOMIC_FACTOR * l2 +
           (launch->sums[GX_COUNT_POLLS] > 0
                ? POLLING_LATENCIES * dram * gx_share_of(launch->blocks, 4 * launch->sms)
                : 0);
}

static double chain_cycles(const GxModelledLaunch *launch)
{
    const GxCardRates *rates = launch->rates;
    const double *path = launch->counts->path;
    /* A float's atomic in shared memory is a loop that waits for each of its attempts. */
    double attempts = launch->counts->busiest_warp * launch->sums[GX_COUNT_SHARED_FLOAT_ATOMICS];
    double cycles = (path[GX_PATH_SHARED_LOAD] + attempts) * rates->shared_latency_cycles +
                    path[GX_PATH_SHUFFLE] * rates->shuffle_latency_cycles;
    for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++)
        cycles += path[kind] * rates->instruction_latency_cycles[kind] *
                  (kind == GX_INSTRUCTION_BRANCH ? BRANCH_FACTOR : 1);
    return cycles;
}

/* Returns the time in which the busiest warp can issue its instructions. */
static double issue_cycles(const GxModelledLaunch *launch, const GxUnitCosts *costs)
{
    static const GxInstructionKind functions[] = {GX_INSTRUCTION_SPECIAL, GX_INSTRUCTION_F32_EXP,
                                                  GX_INSTRUCTION_F64_EXP};
    const GxCardRates *rates = launch->rates;
    double cycles = ALONE_FACTOR * costs->sm_cycles[GX_TERM_ARITHMETIC] / rates->issue_cycles +
                    REQUEST_CYCLES * launch->sums[GX_COUNT_REQUESTS];
    for (gsize i = 0; i < G_N_ELEMENTS(functions); i++)
        cycles += FUNCTION_SHARE * launch->sums[functions[i]] *
                  rates->instruction_latency_cycles[functions[i]];
    return launch->counts->busiest_warp * cycles;
}

GxBlockLatency gx_latency_model(const GxModelledLaunch *launch, const GxUnitCosts *costs)
{
    const GxCardRates *rates = launch->rates;
    /* The profile's latency is that of a barrier of eight warps. */
    double barrier =
        fmax(rates->barrier_latency_cycles + (launch->warps - 8) * rates->barrier_cycles,
             rates->barrier_latency_cycles / 2);
    GxBlockLatency latency = {.memory_cycles = memory_cycles(launch, costs),
                              .barrier_cycles = launch->counts->path[GX_PATH_BARRIER] * barrier};
    latency.cycles = latency.memory_cycles + latency.barrier_cycles +
                     gx_overlap(chain_cycles(launch), issue_cycles(launch, costs), ALONE_POWER);
    return latency;
}
