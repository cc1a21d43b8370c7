#include "common/estimate/launch-explanation.h"

#define WEIGHT_POWER 4

void gx_launch_explanation_weigh(const GxEstimate *estimate, double weights[GX_N_TERMS])
{
    double sum = 0;
    for (GxTerm term = 0; term < GX_N_TERMS; term++) {
        weights[term] = pow(estimate->terms[term] / estimate->ms, WEIGHT_POWER);
        sum += weights[term];
    }
    for (GxTerm term = 0; term < GX_N_TERMS; term++)
        weights[term] = gx_share_of(weights[term], sum);
}

/* A line gets the share of each term's weight that it has of that term's cost. `waiting_share` is
 * the part of the latency that is not between blocks. */
static void add_lines(GxEstimate *estimate, const GxModelledLaunch *launch, double waiting_share)
{
    typedef double Parts[GX_N_TERMS];
    const GArray *lines = launch->counts->lines;
    g_autofree Parts *parts = g_new0(Parts, lines->len);
    Parts sums = {0}, weights;
    for (guint i = 0; i < lines->len; i++) {
        const double *counts = g_array_index(lines, GxLineWork, i).counts;
        GxUnitCosts costs = gx_throughput_model_costs(launch, counts);
        costs.sm_cycles[GX_TERM_LATENCY] = counts[GX_COUNT_WAITING];
        for (GxTerm term = 0; term < GX_N_TERMS; term++) {
            parts[i][term] = fmax(costs.sm_cycles[term] / launch->rates->clock_ghz / launch->sms,
                                  costs.card_ns[term]);
            sums[term] += parts[i][term];
        }
    }
    gx_launch_explanation_weigh(estimate, weights);
    weights[GX_TERM_LATENCY] *= waiting_share;
    for (guint i = 0; i < lines->len; i++) {
        const GxLineWork *work = &g_array_index(lines, GxLineWork, i);
        GxLineShare line = {
            .file = g_strdup(work->file), .line = work->line, .limit = GX_TERM_ARITHMETIC};
        double most = 0;
        for (GxTerm term = 0; term < GX_N_TERMS; term++) {
            double share = gx_share_of(parts[i][term], sums[term]) * weights[term];
            line.share += share;
            line.limit = share > most ? term : line.limit;
            most = fmax(most, share);
        }
        g_array_append_val(estimate->lines, line);
    }
}

static void describe_memory(GxEstimateDetails *details, const GxModelledLaunch *launch,
                            const GxUnitCosts *costs)
{
    const double *sums = launch->sums;
    double sectors = sums[GX_COUNT_LOAD_SECTORS] + sums[GX_COUNT_STORE_SECTORS],
           l1_cycles = costs->sm_cycles[GX_TERM_L1_SHARED];
    details->dram_bytes = details->all_dram_bytes = launch->dram_bytes;
    details->l2_bytes = launch->blocks * GX_SECTOR_BYTES * costs->l2_sectors;
    details->distinct_bytes = gx_cache_model_distinct_bytes(launch->counts, GX_UNIT_READ_WORDS) +
                              gx_cache_model_distinct_bytes(launch->counts, GX_UNIT_WRITTEN_WORDS);
    details->requested_bytes = launch->blocks * sums[GX_COUNT_LANE_BYTES];
    if (sectors > 0) {
        details->bytes_used = gx_share_of(sums[GX_COUNT_USED_BYTES], GX_SECTOR_BYTES * sectors);
        details->sectors = sectors / sums[GX_COUNT_GLOBAL_REQUESTS];
        details->least_sectors = CLAMP(details->sectors * details->bytes_used, 1, details->sectors);
        details->bytes_per_lane = sums[GX_COUNT_LANE_BYTES] / sums[GX_COUNT_GLOBAL_LANES];
    }
    if (sums[GX_COUNT_SHARED_LEAST_WAVEFRONTS] > 0)
        details->bank_conflicts =
            sums[GX_COUNT_SHARED_WAVEFRONTS] / sums[GX_COUNT_SHARED_LEAST_WAVEFRONTS];
    details->shared_bytes = (double)launch->counts->shared_bytes;
    details->shared_share = gx_share_of(costs->shared_cycles, l1_cycles);
    details->shuffle_share =
        gx_share_of(sums[GX_COUNT_SHUFFLES] * launch->rates->shuffle_cycles, l1_cycles);
    details->texture_share = gx_share_of(costs->texture_cycles, l1_cycles);
}

static void describe_atomics(GxEstimate *estimate, const GxModelledLaunch *launch,
                             const GxUnitCosts *costs)
{
    gboolean at_one_address = FALSE;
    double term_ns = 1e6 * estimate->terms[GX_TERM_ATOMICS];
    double shared_ns = ceil(launch->blocks / launch->sms) * costs->sm_cycles[GX_TERM_ATOMICS] /
                       launch->rates->clock_ghz;
    gboolean is_contended =
        gx_throughput_model_contention_ns(launch, &at_one_address) > 0.9 * term_ns;
    estimate->details.shared_atomic_share = gx_share_of(shared_ns, term_ns);
    estimate->details.same_address_atomics =
        is_contended && at_one_address ? launch->counts->busiest_address_turns : 0;
}

static void describe_arithmetic(GxEstimateDetails *details, const GxModelledLaunch *launch)
{
    const double *sums = launch->sums, *cycles = launch->rates->instruction_cycles;
    double all = 0;
    if (sums[GX_COUNT_STATEMENTS] > 0)
        details->active_lanes =
            fmin(sums[GX_COUNT_ACTIVE_LANES] / sums[GX_COUNT_STATEMENTS], GX_WARP);
    memset(details->arithmetic_shares, 0, sizeof details->arithmetic_shares);
    for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++)
        all += sums[kind] * cycles[kind];
    for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++)
        details->arithmetic_shares[gx_instruction_kinds[kind].group] +=
            gx_share_of(sums[kind] * cycles[kind], all);
}

void gx_launch_explanation_add(GxEstimate *estimate, const GxModelledLaunch *launch,
                               const GxUnitCosts *costs, const GxBlockLatency *latency,
                               double lifetime_cycles)
{
    GxEstimateDetails *details = &estimate->details;
    details->launches = 1;
    details->blocks = launch->blocks + launch->counts->idle_blocks;
    details->busy_blocks = launch->blocks;
    details->threads_per_block = gx_shape_volume(&launch->counts->block);
    details->blocks_per_sm = (double)launch->occupancy.blocks;
    details->occupancy_limit = launch->occupancy.limit;
    details->waves = launch->blocks / details->blocks_per_sm / launch->sms;
    details->occupancy = launch->occupancy.share * fmin(details->waves, 1);
    details->memory_wait_share = gx_share_of(latency->memory_cycles, lifetime_cycles);
    details->barrier_wait_share = gx_share_of(latency->barrier_cycles, lifetime_cycles);
    describe_memory(details, launch, costs);
    describe_atomics(estimate, launch, costs);
    describe_arithmetic(details, launch);
    add_lines(estimate, launch, gx_share_of(latency->cycles, lifetime_cycles));
}
