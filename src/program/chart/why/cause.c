/* Any detail may be NAN, so each test is written to fail then. */
#include "program/chart/why/cause.h"

#include "common/device/warp.h"

#include <math.h>

/* A change is advised only if it would make the kernel this many times as fast. */
#define LEAST_GAIN 1.15
#define USUAL_BLOCK 256
#define FEW_LANES 24
#define LOW_OCCUPANCY 0.6
#define MANY_LAUNCHES 3
/* L1 serves a whole line at once, so a request for fewer sectors than that costs it no less. */
#define SECTORS_PER_LINE 4
#define UNCOALESCED_FOR_L1 1.75
#define BUSY 0.87

#define BIT(term) (1U << GX_TERM_##term)
#define ON_THE_SM (BIT(L1_SHARED) | BIT(ARITHMETIC) | BIT(LATENCY))

static gboolean overlaps(GxTerm term)
{
    return term != GX_TERM_LAUNCH && term != GX_TERM_BUS;
}

GxTerm gx_cause_second_limit(const GxEstimate *estimate)
{
    GxTerm limit = gx_estimate_limit(estimate);
    GxTerm second = limit == GX_TERM_DRAM ? GX_TERM_L2 : GX_TERM_DRAM;
    for (GxTerm term = 0; term < GX_N_TERMS; term++)
        if (overlaps(term) && term != limit && estimate->terms[term] > estimate->terms[second])
            second = term;
    return second;
}

double gx_cause_repeats(const GxEstimate *estimate, GxTerm term)
{
    const GxEstimateDetails *details = &estimate->details;
    double bytes = term == GX_TERM_DRAM ? details->dram_bytes
                   : term == GX_TERM_L2 ? details->l2_bytes
                                        : details->requested_bytes;
    return details->distinct_bytes > 0 ? bytes / details->distinct_bytes : NAN;
}

double gx_cause_busy_share(const GxWhy *why, GxTerm term)
{
    const double *terms = why->estimate->terms;
    double ms = why->measured_ms > 0 ? why->measured_ms : why->estimate->ms;
    return terms[term] / fmax(ms - terms[GX_TERM_LAUNCH] - terms[GX_TERM_BUS], terms[term]);
}

/* Returns how many times smaller a term gets if a `share` of it gets `factor` times smaller. */
static double in_part(double share, double factor)
{
    return 1 / (1 - share + share / factor);
}

/* Each of the next functions returns how many times smaller a term would be without one kind of
 * waste. Anything but a number above 1 means no smaller. */

static double without_partial_warps(const GxWhy *why, GxTerm term)
{
    double threads = why->estimate->details.threads_per_block;
    double factor = GX_WARP * ceil(threads / GX_WARP) / threads;
    return factor >= (double)GX_WARP / FEW_LANES && term != GX_TERM_DRAM ? factor : 1;
}

static double without_small_blocks(const GxWhy *why, GxTerm term)
{
    double threads = why->estimate->details.threads_per_block;
    if (!(2 * threads <= USUAL_BLOCK))
        return 1;
    return term == GX_TERM_BLOCK_RATE || term == GX_TERM_LATENCY ? USUAL_BLOCK / threads
                                                                 : without_partial_warps(why, term);
}

static double without_idle_sms(const GxWhy *why, GxTerm term)
{
    return term == GX_TERM_DRAM || term == GX_TERM_ATOMICS
               ? 1
               : (double)why->device->sm_count / why->estimate->details.blocks;
}

static double without_idle_blocks(const GxWhy *why, GxTerm term)
{
    const GxEstimateDetails *details = &why->estimate->details;
    gboolean is_shared_out = !(details->busy_blocks < details->blocks / 2 && details->waves < 1);
    return is_shared_out || term == GX_TERM_BLOCK_RATE || term == GX_TERM_DRAM ? 1
                                                                               : 1 / details->waves;
}

/* Returns the occupancy that a grid of any size would have. */
static double possible_occupancy(const GxWhy *why)
{
    const GxEstimateDetails *details = &why->estimate->details;
    return details->blocks_per_sm * GX_WARP * ceil(details->threads_per_block / GX_WARP) /
           (double)why->device->max_threads_per_sm;
}

static double without_few_threads(const GxWhy *why, GxTerm term)
{
    double waves = why->estimate->details.waves;
    if (!(waves <= LOW_OCCUPANCY))
        return 1;
    return term == GX_TERM_LATENCY ? 1 / waves : without_idle_sms(why, term);
}

static double without_low_occupancy(const GxWhy *why, GxTerm term)
{
    const GxEstimateDetails *details = &why->estimate->details;
    double occupancy = possible_occupancy(why);
    if (!(occupancy <= LOW_OCCUPANCY && details->waves > 1))
        return 1;
    if (term == GX_TERM_BLOCK_RATE && details->occupancy_limit == GX_LIMIT_BLOCKS)
        return without_small_blocks(why, term);
    return term == GX_TERM_LATENCY ? MIN(1 / occupancy, details->waves) : 1;
}

static double without_uncoalesced(const GxWhy *why, GxTerm term)
{
    const GxEstimateDetails *details = &why->estimate->details;
    double factor = details->sectors / details->least_sectors;
    /* A cache may keep the rest of a sector until another request needs it. */
    double needed = fmin(details->distinct_bytes, details->requested_bytes);
    double moved = term == GX_TERM_DRAM ? details->dram_bytes : details->l2_bytes;
    if (term == GX_TERM_DRAM || term == GX_TERM_L2)
        return factor > 1 && moved > needed ? MIN(factor, moved / needed) : 1;
    factor = details->sectors / fmax(details->least_sectors, SECTORS_PER_LINE);
    if (!(factor >= UNCOALESCED_FOR_L1))
        return 1;
    if (term == GX_TERM_L1_SHARED)
        return in_part(1 - fmax(details->shared_share, 0) - fmax(details->texture_share, 0),
                       factor);
    return term == GX_TERM_LATENCY ? factor : 1;
}

static double without_bank_conflicts(const GxWhy *why, GxTerm term)
{
    const GxEstimateDetails *details = &why->estimate->details;
    if (term == GX_TERM_L1_SHARED)
        return in_part(details->shared_share - fmax(details->shuffle_share, 0),
                       details->bank_conflicts);
    return term == GX_TERM_LATENCY ? details->bank_conflicts : 1;
}

static double without_divergence(const GxWhy *why, GxTerm term)
{
    double lanes = why->estimate->details.active_lanes * fmax(without_partial_warps(why, term), 1);
    return lanes <= FEW_LANES && (1U << term & ON_THE_SM) ? GX_WARP / lanes : 1;
}

static const struct {
    GxCause cause;
    guint limits; /* a bit for each term whose size it can account for */
    double (*factor)(const GxWhy *why, GxTerm term);
} wastes[] = {
    {GX_CAUSE_SMALL_BLOCKS, BIT(BLOCK_RATE), without_small_blocks},
    {GX_CAUSE_IDLE_BLOCKS, ON_THE_SM | BIT(L2), without_idle_blocks},
    {GX_CAUSE_PARTIAL_WARPS, ON_THE_SM | BIT(L2), without_partial_warps},
    {GX_CAUSE_UNCOALESCED, BIT(DRAM) | BIT(L2) | BIT(L1_SHARED), without_uncoalesced},
    {GX_CAUSE_BANK_CONFLICTS, BIT(L1_SHARED), without_bank_conflicts},
    {GX_CAUSE_FEW_BLOCKS, BIT(L2) | BIT(L1_SHARED) | BIT(ARITHMETIC), without_idle_sms},
    {GX_CAUSE_FEW_THREADS, BIT(LATENCY), without_few_threads},
    {GX_CAUSE_LOW_OCCUPANCY, BIT(LATENCY), without_low_occupancy},
    {GX_CAUSE_DIVERGENCE, BIT(L1_SHARED) | BIT(ARITHMETIC), without_divergence},
};

/* Returns the waste whose removal gains most, once the next term takes over; or GX_N_CAUSES. */
static GxCause find_waste(const GxWhy *why, GxTerm limit)
{
    const double *terms = why->estimate->terms;
    double shortest = terms[limit] / LEAST_GAIN;
    GxCause cause = GX_N_CAUSES;
    for (gsize i = 0; i < G_N_ELEMENTS(wastes); i++) {
        double after = 0;
        for (GxTerm term = 0; term < GX_N_TERMS; term++)
            if (overlaps(term))
                after = fmax(after, terms[term] / fmax(wastes[i].factor(why, term), 1));
        if (wastes[i].limits & 1U << limit && after < shortest) {
            shortest = after;
            cause = wastes[i].cause;
        }
    }
    return cause;
}

static gboolean has_narrow_accesses(const GxEstimateDetails *details)
{
    return 2 * details->bytes_per_lane <= GX_WIDEST_ACCESS;
}

static GxCause explain_dram(const GxWhy *why)
{
    const GxEstimate *estimate = why->estimate;
    const GxEstimateDetails *details = &estimate->details;
    GxTerm second = gx_cause_second_limit(estimate);
    if (gx_cause_repeats(estimate, GX_TERM_DRAM) >= 2)
        return GX_CAUSE_REFETCHING;
    if (details->launches > 1 && details->all_dram_bytes >= 1.8 * details->dram_bytes)
        return GX_CAUSE_MANY_PASSES;
    if (gx_cause_busy_share(why, GX_TERM_DRAM) >= BUSY)
        return GX_CAUSE_BANDWIDTH;
    if ((second == GX_TERM_LATENCY || second == GX_TERM_BLOCK_RATE) && has_narrow_accesses(details))
        return GX_CAUSE_DRAM_NOT_BUSY;
    return LEAST_GAIN * estimate->terms[second] > estimate->terms[GX_TERM_DRAM]
               ? GX_CAUSE_TWO_LIMITS
               : GX_CAUSE_BANDWIDTH;
}

static GxCause explain_l1(const GxEstimate *estimate)
{
    const GxEstimateDetails *details = &estimate->details;
    if (details->shuffle_share >= 0.5)
        return GX_CAUSE_SHUFFLES;
    if (details->texture_share >= 0.5)
        return GX_CAUSE_TEXTURES;
    if (details->shared_share >= 0.5)
        return GX_CAUSE_SHARED_ACCESSES;
    if (gx_cause_repeats(estimate, GX_TERM_L1_SHARED) >= 2)
        return GX_CAUSE_RELOADING;
    return has_narrow_accesses(details) ? GX_CAUSE_NARROW_ACCESSES : GX_CAUSE_L1_ACCESSES;
}

static GxCause explain_arithmetic(const GxEstimateDetails *details)
{
    static const GxCause causes[GX_N_ARITHMETIC_GROUPS] = {
        [GX_ARITHMETIC_INTEGER] = GX_CAUSE_INTEGERS,
        [GX_ARITHMETIC_F32] = GX_CAUSE_F32,
        [GX_ARITHMETIC_F64] = GX_CAUSE_F64,
        [GX_ARITHMETIC_DIVISION] = GX_CAUSE_DIVISIONS,
        [GX_ARITHMETIC_FUNCTIONS] = GX_CAUSE_FUNCTIONS,
    };
    GxArithmeticGroup largest = GX_ARITHMETIC_F32;
    for (GxArithmeticGroup group = 0; group < GX_N_ARITHMETIC_GROUPS; group++)
        if (details->arithmetic_shares[group] > details->arithmetic_shares[largest])
            largest = group;
    return causes[largest];
}

static GxCause explain_atomics(const GxEstimateDetails *details)
{
    if (details->shared_atomic_share >= 0.5)
        return GX_CAUSE_SHARED_ATOMICS;
    if (!(details->same_address_atomics > 0))
        return details->shared_atomic_share > 0 ? GX_CAUSE_GLOBAL_ATOMICS_BY_BLOCKS
                                                : GX_CAUSE_GLOBAL_ATOMICS;
    return fabs(details->same_address_atomics / details->blocks - 1) < 0.05 &&
                   details->shared_bytes > 0
               ? GX_CAUSE_ONE_ADDRESS_BY_BLOCKS
               : GX_CAUSE_ONE_ADDRESS;
}

static GxCause explain_latency(const GxEstimateDetails *details)
{
    double memory = fmax(details->memory_wait_share, 0),
           barriers = fmax(details->barrier_wait_share, 0);
    if (1 - memory - barriers > MAX(memory, barriers))
        return GX_CAUSE_DEPENDENCES;
    return barriers > memory ? GX_CAUSE_BARRIERS : GX_CAUSE_MEMORY_WAITS;
}

/* More work for each thread shortens the starting of blocks and the waiting together. It also lets
 * a kernel that waits for memory keep DRAM busy. */
static gboolean has_two_limits(const GxEstimate *estimate, GxTerm limit)
{
    GxTerm second = gx_cause_second_limit(estimate);
    return LEAST_GAIN * estimate->terms[second] > estimate->terms[limit] &&
           (1U << limit | 1U << second) != (BIT(BLOCK_RATE) | BIT(LATENCY)) &&
           !(limit == GX_TERM_LATENCY && second == GX_TERM_DRAM &&
             has_narrow_accesses(&estimate->details));
}

GxCause gx_cause_find(const GxWhy *why)
{
    const GxEstimate *estimate = why->estimate;
    const GxEstimateDetails *details = &estimate->details;
    GxTerm limit = gx_estimate_limit(estimate);
    if (estimate->method != GX_METHOD_MODEL)
        return GX_CAUSE_LIBRARY;
    if (limit == GX_TERM_LAUNCH)
        return details->launches >= MANY_LAUNCHES ? GX_CAUSE_MANY_LAUNCHES : GX_CAUSE_LITTLE_WORK;
    if (limit == GX_TERM_BUS)
        return GX_CAUSE_BUS;
    GxCause waste = find_waste(why, limit);
    if (waste != GX_N_CAUSES)
        return waste;
    if (limit != GX_TERM_DRAM && has_two_limits(estimate, limit))
        return GX_CAUSE_TWO_LIMITS;

    switch (limit) {
    case GX_TERM_BLOCK_RATE:
        return GX_CAUSE_SHORT_BLOCKS;
    case GX_TERM_DRAM:
        return explain_dram(why);
    case GX_TERM_L2:
        return gx_cause_repeats(estimate, limit) >= 2 ? GX_CAUSE_REFETCHING : GX_CAUSE_BANDWIDTH;
    case GX_TERM_L1_SHARED:
        return explain_l1(estimate);
    case GX_TERM_ARITHMETIC:
        return explain_arithmetic(details);
    case GX_TERM_ATOMICS:
        return explain_atomics(details);
    default:
        return explain_latency(details);
    }
}
