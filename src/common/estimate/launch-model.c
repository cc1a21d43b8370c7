#include "common/estimate/launch-model.h"

#include "common/estimate/launch-explanation.h"

/* These numbers say how the terms combine, and are the same for every card.
 * docs/dev/performance-model.md tells how they were chosen. */

/* The instructions with which a warp reads its indices and arguments, and ends. */
#define FIXED_INSTRUCTIONS 16

/* For gx_overlap(): of the busy units; of those and the latency; and of that with contended
 * atomics, and with the start of blocks. */
#define BUSY_POWER 4.3
#define LATENCY_POWER 4
#define CONTENTION_POWER 1.3
#define BLOCK_RATE_POWER 20
/* The share of the overlap with latency that is lost if nothing else runs on the SM, and the power
 * of the number of other things by which that falls. */
#define LOST_OVERLAP 0.45
#define LOST_OVERLAP_POWER 0.7
/* A block whose warps wait for memory fewer times than this does not have the time to drift apart.
 */
#define FEW_WAITS 3.5
/* The share of a block's own work that adds to its latency: if its warps work in step, and if not.
 */
#define OWN_WORK_IN_STEP 0.4
#define OWN_WORK_APART 0.1

/* Of the profile's cycles to switch blocks and to start a warp, the shares between two blocks. */
#define SWITCH_SHARE 0.85
#define WARP_START_SHARE 0.5
/* The first wave starts its warps this many times as slowly, and waits for its code from L2. */
#define FIRST_START_FACTOR 3
#define CODE_LATENCIES 0.5
/* The factor on the time by which the slowest block outlasts the others. */
#define TAIL_FACTOR 1.2

/* The driver gives shared memory its part of L1 in steps of about this size. */
#define CARVE_OUT_BYTES 32768
#define LEAST_L1_BYTES 16384

/* For a calibrated card: the factors by which the time may be lower and higher, if that term limits
 * it. */
static const struct {
    double lower, higher;
} uncertainties[GX_N_TERMS] = {
    [GX_TERM_BLOCK_RATE] = {1.1, 1.1}, [GX_TERM_DRAM] = {1.2, 1.3},
    [GX_TERM_L2] = {1.3, 1.3},         [GX_TERM_L1_SHARED] = {1.25, 1.35},
    [GX_TERM_ARITHMETIC] = {1.3, 1.3}, [GX_TERM_ATOMICS] = {1.4, 1.6},
    [GX_TERM_LATENCY] = {1.25, 1.35},
};
/* A card seldom does better than its specifications, and often worse. */
#define UNCALIBRATED_LOWER 1.2
#define UNCALIBRATED_HIGHER 1.95
#define POLLING_UNCERTAINTY 1.5
#define STANDARD_ERRORS 1.6

/* Adds a wave of so many blocks to the estimate, `times` over. */
static void add_waves(GxEstimate *estimate, const GxModelledLaunch *launch,
                      const GxUnitCosts *costs, double lifetime_cycles, double blocks, double times)
{
    if (blocks == 0 || times == 0)
        return;
    const GxLaunchCounts *counts = launch->counts;
    double ghz = launch->rates->clock_ghz, on_sm = ceil(blocks / launch->sms), busy_ns = 0;
    /* Equally busy warps may not divide evenly among an SM's schedulers. */
    double schedulers = fmax(round(1 / launch->rates->issue_cycles), 1),
           warps = on_sm * launch->warps;
    double uneven = counts->busiest_warp * launch->warps > 1.5
                        ? 1
                        : ceil(warps / schedulers) * schedulers / warps;
    for (GxTerm term = GX_TERM_DRAM; term <= GX_TERM_ATOMICS; term++) {
        double cycles = on_sm * costs->sm_cycles[term] * (term == GX_TERM_ARITHMETIC ? uneven : 1);
        double ns = fmax(cycles / ghz, blocks * costs->card_ns[term]);
        estimate->terms[term] += times * ns / 1e6;
        busy_ns = gx_overlap(busy_ns, ns, BUSY_POWER);
    }

    /* If a block's warps work and wait in step, only other blocks can fill their waits. If blocks
     * wait for each other, nothing can. */
    gboolean is_in_step =
        counts->path[GX_PATH_BARRIER] > 0 || counts->path[GX_PATH_NEW_LOAD] < FEW_WAITS;
    double own_cycles =
        hypot(costs->sm_cycles[GX_TERM_ARITHMETIC], costs->sm_cycles[GX_TERM_L1_SHARED]);
    double latency_ns =
        (lifetime_cycles +
         own_cycles * (is_in_step && on_sm > 1 ? OWN_WORK_IN_STEP : OWN_WORK_APART)) /
        ghz;
    double lost = launch->sums[GX_COUNT_POLLS] > 0
                      ? 1
                      : LOST_OVERLAP / pow(is_in_step ? on_sm : warps, LOST_OVERLAP_POWER);
    estimate->terms[GX_TERM_LATENCY] += times * latency_ns / 1e6;
    estimate->ms +=
        times * gx_overlap(busy_ns, latency_ns, 1 + (LATENCY_POWER - 1) * (1 - lost)) / 1e6;
}

/* Adds the start of the first wave, and the slowest block, which may be among the last to start. */
static void add_ends(GxEstimate *estimate, const GxModelledLaunch *launch, double latency_cycles)
{
    const GxCardRates *rates = launch->rates;
    double cycle_ms = 1e-6 / rates->clock_ghz,
           longest_ms = launch->counts->longest_path * latency_cycles * cycle_ms;
    estimate->ms += cycle_ms * (FIRST_START_FACTOR * launch->resident_blocks * launch->warps *
                                    rates->warp_start_cycles +
                                CODE_LATENCIES * rates->l2_latency_cycles);
    double tail_ms = TAIL_FACTOR * (longest_ms - latency_cycles * cycle_ms);
    estimate->ms = fmax(estimate->ms + tail_ms, longest_ms);
    estimate->terms[GX_TERM_LATENCY] = fmax(estimate->terms[GX_TERM_LATENCY], longest_ms);
}

/* Adds the two limits that hold for the launch as a whole, and not for each wave. */
static void add_queues(GxEstimate *estimate, const GxModelledLaunch *launch)
{
    const GxCardRates *rates = launch->rates;
    gboolean at_one_address = FALSE;
    double contention_ms = gx_throughput_model_contention_ns(launch, &at_one_address) / 1e6;
    double started = launch->blocks + launch->counts->idle_blocks;
    double warps_ns =
        ceil(started / launch->sms) * launch->warps * rates->warp_start_cycles / rates->clock_ghz;
    estimate->terms[GX_TERM_ATOMICS] = fmax(estimate->terms[GX_TERM_ATOMICS], contention_ms);
    estimate->terms[GX_TERM_BLOCK_RATE] = fmax(started * rates->block_start_ns, warps_ns) / 1e6;
    estimate->ms = gx_overlap(gx_overlap(estimate->ms, contention_ms, CONTENTION_POWER),
                              estimate->terms[GX_TERM_BLOCK_RATE], BLOCK_RATE_POWER);
}

/* Independent doubts add up as the squares of their factors' logarithms. */
static void set_range(GxEstimate *estimate, const GxModelledLaunch *launch)
{
    double weights[GX_N_TERMS], lower = 0, higher = 0;
    gx_launch_explanation_weigh(estimate, weights);
    for (GxTerm term = GX_TERM_BLOCK_RATE; term <= GX_TERM_LATENCY; term++) {
        lower += weights[term] * log(uncertainties[term].lower);
        higher += weights[term] * log(uncertainties[term].higher);
    }
    double both = hypot(STANDARD_ERRORS * launch->counts->sampling_error,
                        launch->sums[GX_COUNT_POLLS] > 0 ? log(POLLING_UNCERTAINTY) : 0);
    if (!launch->rates->is_calibrated) {
        lower = hypot(lower, log(UNCALIBRATED_LOWER));
        higher = hypot(higher, log(UNCALIBRATED_HIGHER));
    }
    estimate->low_ms = estimate->ms / exp(hypot(lower, both));
    estimate->high_ms = estimate->ms * exp(hypot(higher, both));
}

/* A guess must not rule out a block that can run. Registers are given to four warps at a time, and
 * in eights to each thread. */
static gint64 choose_registers(const GxLaunchCounts *counts, const GxLaunchConditions *conditions)
{
    gint64 threads = (gint64)ceil(gx_shape_volume(&counts->block) / (4 * GX_WARP)) * 4 * GX_WARP;
    return conditions->registers > 0
               ? conditions->registers
               : MIN(counts->registers, conditions->device->registers_per_block / threads / 8 * 8);
}

/* Each register that is spilled is taken to be stored and loaded once. */
static void sum_counts(GxModelledLaunch *launch)
{
    double *sums = launch->sums, spills = launch->warps * (double)launch->counts->spilled_bytes / 4;
    gx_launch_counts_sum(launch->counts, sums);
    sums[GX_COUNT_REQUESTS] += 2 * spills;
    sums[GX_COUNT_LOCAL_WAVEFRONTS] += 2 * spills;
    sums[GX_COUNT_LOCAL_STORE_SECTORS] += spills * GX_LINE_BYTES / GX_SECTOR_BYTES;
    sums[GX_COUNT_FIXED_INSTRUCTIONS] = FIXED_INSTRUCTIONS * launch->warps;
}

static GxCaches describe_caches(const GxModelledLaunch *launch, gboolean is_warm)
{
    double shared =
        (double)(launch->occupancy.per_block[GX_LIMIT_SHARED] * launch->occupancy.blocks);
    double taken =
        launch->counts->shared_bytes > 0 ? CARVE_OUT_BYTES * ceil(shared / CARVE_OUT_BYTES) : 0;
    return (GxCaches){.sms = launch->sms,
                      .resident_blocks = launch->resident_blocks,
                      .l1_bytes = fmax(launch->rates->l1_bytes - taken, LEAST_L1_BYTES),
                      .l2_bytes = launch->rates->l2_usable_bytes,
                      .l2_dirty_bytes = launch->rates->l2_dirty_bytes,
                      .is_warm = is_warm};
}

GxEstimate *gx_launch_model_estimate(const GxLaunchCounts *counts,
                                     const GxLaunchConditions *conditions)
{
    const GxCardRates *rates = conditions->rates;
    GxBlockResources needs = {.threads = (gint64)gx_shape_volume(&counts->block),
                              .registers = choose_registers(counts, conditions),
                              .shared_bytes = counts->shared_bytes};
    GxModelledLaunch launch = {.counts = counts,
                               .rates = rates,
                               .blocks = gx_shape_volume(&counts->grid),
                               .sms = (double)conditions->device->sm_count,
                               .warps = ceil((double)needs.threads / GX_WARP),
                               .occupancy = gx_occupancy(conditions->device, needs)};
    if (launch.occupancy.blocks == 0)
        return NULL;
    launch.resident_blocks =
        fmin((double)launch.occupancy.blocks, ceil(launch.blocks / launch.sms));
    sum_counts(&launch);
    GxCaches caches = describe_caches(&launch, conditions->is_warm);
    launch.traffic = gx_cache_model_traffic(counts, &caches);
    gx_throughput_model_add_dram(&launch);

    GxUnitCosts costs = gx_throughput_model_costs(&launch, launch.sums);
    GxBlockLatency latency = gx_latency_model(&launch, &costs);
    double wave = (double)launch.occupancy.blocks * launch.sms, waves = ceil(launch.blocks / wave);
    double switch_cycles = SWITCH_SHARE * rates->block_switch_cycles +
                           WARP_START_SHARE * launch.warps * rates->warp_start_cycles;
    double lifetime_cycles = latency.cycles + switch_cycles * (waves - 1) / waves;

    GxEstimate *estimate = gx_estimate_new();
    estimate->ms = 0;
    estimate->is_calibrated = rates->is_calibrated;
    add_waves(estimate, &launch, &costs, lifetime_cycles, wave, floor(launch.blocks / wave));
    add_waves(estimate, &launch, &costs, lifetime_cycles, fmod(launch.blocks, wave), 1);
    add_ends(estimate, &launch, latency.cycles);
    add_queues(estimate, &launch);
    set_range(estimate, &launch);
    gx_launch_explanation_add(estimate, &launch, &costs, &latency, lifetime_cycles);
    estimate->details.registers = (double)needs.registers;
    estimate->details.are_registers_guessed = conditions->registers == 0;
    return estimate;
}

double gx_launch_model_distinct_bytes(const GxLaunchCounts *counts, gboolean written)
{
    return gx_cache_model_distinct_bytes(counts,
                                         written ? GX_UNIT_WRITTEN_WORDS : GX_UNIT_READ_WORDS);
}
