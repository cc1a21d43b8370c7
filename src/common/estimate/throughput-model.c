#include "common/estimate/throughput-model.h"

#include "common/util/for-each.h"

/* The rates come from the card's profile. The numbers here say how they combine, and are the same
 * for every card. docs/dev/performance-model.md tells how they were chosen. */

/* For gx_overlap(): of units that work side by side, and of two limits of one unit. */
#define UNITS_POWER 6
#define LIMITS_POWER 8
/* The share of a library function's time in the units for doubles that it also spends issuing. */
#define F64_ISSUE_SHARE 0.5
/* The share of a barrier's cost that keeps shared memory from other work. */
#define BARRIER_SHARE 0.3
/* The wavefronts that L1 adds for a request across two lines, and to take in a line from L2. */
#define SPLIT_WAVEFRONTS 0.5
#define FILL_WAVEFRONTS 0.5
/* A texel of up to this size takes the time of a float. */
#define TEXEL_BYTES 8
/* What a line costs L2, compared with one at a random address: to read, and to write in part. */
#define READ_LINE_FACTOR 0.65
#define PARTIAL_LINE_FACTOR 1.15
/* A local array's sector is written to L2, and is often read back from there. */
#define LOCAL_STORE_FACTOR 2
/* What a line costs DRAM at a regular stride, compared with one at a random address. */
#define STRIDED_LINE_FACTOR 0.65
/* An atomic on a part of a sector takes a little longer than one on all of it. */
#define TURN_FACTOR 1.1

static double arithmetic_cycles(const GxCardRates *rates, const double *counts)
{
    double issued = counts[GX_COUNT_FIXED_INSTRUCTIONS] + counts[GX_COUNT_REQUESTS] +
                    counts[GX_COUNT_SHUFFLES] + counts[GX_COUNT_BARRIERS];
    double cycles[GX_N_INSTRUCTION_KINDS], issue = 0, f64 = 0;
    for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++) {
        cycles[kind] = counts[kind] * rates->instruction_cycles[kind];
        switch (kind) {
        case GX_INSTRUCTION_INTEGER:
        case GX_INSTRUCTION_INTEGER_MULTIPLY:
        case GX_INSTRUCTION_F64:
        case GX_INSTRUCTION_CONVERT:
        case GX_INSTRUCTION_F64_CONVERT:
            issued += counts[kind];
            break;
        case GX_INSTRUCTION_SPECIAL:
            issued += 2 * counts[kind]; /* with the one that scales its argument */
            break;
        default:
            /* These keep the schedulers busy for as long as they take. */
            f64 += gx_instruction_kinds[kind].is_f64 ? cycles[kind] : 0;
            issue += cycles[kind] * (gx_instruction_kinds[kind].is_f64 ? F64_ISSUE_SHARE : 1);
        }
    }
    double special = cycles[GX_INSTRUCTION_CONVERT] + cycles[GX_INSTRUCTION_F64_CONVERT] +
                     cycles[GX_INSTRUCTION_SPECIAL];
    double integer = fmax(cycles[GX_INSTRUCTION_INTEGER], cycles[GX_INSTRUCTION_INTEGER_MULTIPLY]);
    return gx_overlap(issue + issued * rates->issue_cycles,
                      fmax(fmax(integer, special), f64 + cycles[GX_INSTRUCTION_F64]), UNITS_POWER);
}

static void add_l1(GxUnitCosts *costs, const GxCardRates *rates, const double *counts,
                   double missed_lines)
{
    costs->shared_cycles = fmax(counts[GX_COUNT_SHARED_REQUESTS] * rates->wavefront_cycles,
                                counts[GX_COUNT_SHARED_WAVEFRONTS] * rates->conflict_cycles) +
                           counts[GX_COUNT_SHUFFLES] * rates->shuffle_cycles +
                           BARRIER_SHARE * counts[GX_COUNT_BARRIERS] * rates->barrier_cycles;
    double texels =
        counts[GX_COUNT_TEXTURE_READS] *
        fmax(counts[GX_COUNT_LANE_BYTES] / fmax(counts[GX_COUNT_GLOBAL_LANES], 1e-9) / TEXEL_BYTES,
             1);
    costs->texture_cycles = texels * rates->texture_cycles +
                            counts[GX_COUNT_CONSTANT_ADDRESSES] * rates->constant_cycles;
    double wavefronts =
        counts[GX_COUNT_L1_WAVEFRONTS] + SPLIT_WAVEFRONTS * counts[GX_COUNT_L1_SPLIT_REQUESTS];
    double global = fmax(counts[GX_COUNT_GLOBAL_REQUESTS] * rates->l1_request_cycles,
                         wavefronts * rates->conflict_cycles) +
                    counts[GX_COUNT_L1_EXTRA_LINES] * rates->l1_line_cycles +
                    FILL_WAVEFRONTS * missed_lines;
    double local = counts[GX_COUNT_LOCAL_WAVEFRONTS] * rates->l1_request_cycles;
    costs->sm_cycles[GX_TERM_L1_SHARED] =
        gx_overlap(costs->shared_cycles + global + local, costs->texture_cycles, LIMITS_POWER);
}

/* A line that a request fills only in part costs more than its sectors. */
static double l2_write_ns(const GxCardRates *rates, const double *counts)
{
    double sectors = counts[GX_COUNT_STORE_SECTORS], lines = counts[GX_COUNT_STORE_LINES];
    double each_ns = GX_SECTOR_BYTES / rates->l2_write_gbytes_per_s;
    double filled = fmin(gx_share_of(counts[GX_COUNT_USED_BYTES],
                                     GX_SECTOR_BYTES * (sectors + counts[GX_COUNT_LOAD_SECTORS])),
                         gx_share_of(sectors - lines, 3 * lines));
    return (sectors + LOCAL_STORE_FACTOR * counts[GX_COUNT_LOCAL_STORE_SECTORS]) * each_ns +
           PARTIAL_LINE_FACTOR * lines * (1 - filled) *
               fmax(rates->l2_scattered_write_ns - each_ns, 0);
}

static void add_l2(GxUnitCosts *costs, const GxCardRates *rates, const double *counts,
                   double missed_lines)
{
    double read = GX_SECTOR_BYTES * costs->l2_read_sectors,
           written = counts[GX_COUNT_STORE_SECTORS] + counts[GX_COUNT_ATOMIC_SECTORS];
    costs->l2_sectors = costs->l2_read_sectors + written;
    costs->sm_cycles[GX_TERM_L2] =
        fmax(read / rates->sm_read_bytes_per_cycle,
             GX_SECTOR_BYTES * written / rates->sm_write_bytes_per_cycle);
    costs->card_ns[GX_TERM_L2] =
        gx_overlap(read / rates->l2_read_gbytes_per_s,
                   READ_LINE_FACTOR * missed_lines * rates->l2_scattered_read_ns, LIMITS_POWER) +
        l2_write_ns(rates, counts);
}

static double first_uses(const double *counts)
{
    return counts[GX_COUNT_NEW_LOAD_SECTORS] + counts[GX_COUNT_NEW_STORE_SECTORS] +
           counts[GX_COUNT_ATOMIC_SECTORS];
}

/* Returns how many of the loaded sectors or lines L1 lacks. */
static double count_misses(const GxCacheTraffic *traffic, double all, double first)
{
    return traffic->new_miss_share * first + traffic->repeat_miss_share * fmax(all - first, 0);
}

GxUnitCosts gx_throughput_model_costs(const GxModelledLaunch *launch, const double *counts)
{
    const GxCardRates *rates = launch->rates;
    GxUnitCosts costs = {.l2_read_sectors =
                             count_misses(&launch->traffic, counts[GX_COUNT_LOAD_SECTORS],
                                          counts[GX_COUNT_NEW_LOAD_SECTORS])};
    double missed_lines = count_misses(&launch->traffic, counts[GX_COUNT_LOAD_LINES],
                                       counts[GX_COUNT_NEW_LOAD_LINES]);
    add_l1(&costs, rates, counts, missed_lines);
    add_l2(&costs, rates, counts, missed_lines);
    costs.sm_cycles[GX_TERM_ARITHMETIC] = arithmetic_cycles(rates, counts);
    costs.sm_cycles[GX_TERM_ATOMICS] =
        counts[GX_COUNT_SHARED_INTEGER_ATOMICS] * rates->shared_atomic_cycles +
        counts[GX_COUNT_SHARED_FLOAT_ATOMICS] * rates->shared_float_atomic_cycles;
    costs.card_ns[GX_TERM_ATOMICS] =
        fmax(counts[GX_COUNT_ATOMIC_SECTORS] * rates->atomic_sector_ns,
             counts[GX_COUNT_ATOMIC_LINES] * rates->atomic_scattered_ns);
    double share = first_uses(launch->sums) > 0
                       ? gx_share_of(first_uses(counts), first_uses(launch->sums))
                       : gx_share_of(counts[GX_COUNT_LOCAL_STORE_SECTORS],
                                     launch->sums[GX_COUNT_LOCAL_STORE_SECTORS]);
    costs.card_ns[GX_TERM_DRAM] = share * launch->dram_ns / launch->blocks;
    return costs;
}

/* Returns the bytes of local memory that L2 cannot hold for all the running threads. They go to
 * DRAM and come back. */
static double evicted_local_bytes(const GxModelledLaunch *launch)
{
    double declared = (double)(launch->counts->local_bytes + launch->counts->spilled_bytes) *
                      GX_WARP * launch->warps;
    double used = fmin(GX_SECTOR_BYTES * launch->sums[GX_COUNT_LOCAL_STORE_SECTORS], declared);
    return launch->blocks * used *
           (1 - gx_share_of(launch->rates->l2_usable_bytes,
                            used * launch->resident_blocks * launch->sms));
}

void gx_throughput_model_add_dram(GxModelledLaunch *launch)
{
    const GxCardRates *rates = launch->rates;
    const double *bytes = launch->traffic.dram_bytes;
    double written = bytes[GX_UNIT_WRITTEN_SECTORS], local = evicted_local_bytes(launch);
    double read = bytes[rates->dram_fetch_bytes > GX_SECTOR_BYTES ? GX_UNIT_READ_PAIRS
                                                                  : GX_UNIT_READ_SECTORS];
    /* A sector that is written only in part must be read first. */
    read += CLAMP(2 * (written - bytes[GX_UNIT_WRITTEN_WORDS]), 0, written) + local;
    written += local;

    double read_ns = 1 / rates->dram_read_gbytes_per_s,
           write_ns = 1 / rates->dram_write_gbytes_per_s;
    double turning_ns = fmax(2 / rates->dram_copy_gbytes_per_s - read_ns - write_ns, 0);
    double bytes_ns = read * read_ns + written * write_ns + fmin(read, written) * turning_ns;

    /* The lines cost more than their bytes if little of each is used. */
    double sparse = gx_share_of(bytes[GX_UNIT_WRITTEN_LINES] - written,
                                bytes[GX_UNIT_WRITTEN_LINES] * (GX_LINE_BYTES - GX_SECTOR_BYTES) /
                                    GX_LINE_BYTES);
    double lines_ns = (bytes[GX_UNIT_READ_LINES] * rates->dram_random_read_ns +
                       sparse * bytes[GX_UNIT_WRITTEN_LINES] * rates->dram_random_write_ns) /
                      GX_LINE_BYTES;
    launch->dram_bytes = read + written;
    launch->dram_ns =
        fmax(bytes_ns, lines_ns * (STRIDED_LINE_FACTOR +
                                   (1 - STRIDED_LINE_FACTOR) * launch->traffic.random_share));
}

/* Returns over how many bytes the atomics of the running blocks are spread. That may be a small
 * part of the array, even if the launch goes through all of it. */
static double running_bytes(const GxModelledLaunch *launch, const GxArrayFootprint *array)
{
    double running = fmin(launch->resident_blocks * launch->sms, launch->blocks);
    double bytes = array->span + (array->reach - array->span) * running / launch->blocks;
    if (array->overlap[GX_UNIT_WRITTEN_WORDS][0] > 0)
        return bytes;
    return fmax(bytes, fmin(fmin(array->shift[0], array->span) * running, array->reach));
}

double gx_throughput_model_contention_ns(const GxModelledLaunch *launch, gboolean *at_one_address)
{
    const GxLaunchCounts *counts = launch->counts;
    double turns = counts->busiest_group_turns, float_turns = counts->busiest_float_turns;
    GX_FOR_ALL (const GxArrayFootprint, array, counts->arrays) {
        double bytes = running_bytes(launch, array),
               all_turns = launch->blocks * array->atomic_turns;
        /* A part that moves through the array seldom starts where a group does. */
        double groups = bytes / GX_ATOMIC_GROUP_BYTES +
                        (array->reach > fmax(2 * array->span, GX_ATOMIC_GROUP_BYTES));
        turns = fmax(turns, all_turns / fmax(groups, 1));
        if (counts->busiest_float_turns > 0)
            float_turns = fmax(float_turns, all_turns / fmax(bytes / sizeof(float), 1));
    }
    double turn_ns =
        TURN_FACTOR * launch->rates->atomic_same_line_ns * GX_SECTOR_BYTES / GX_LINE_BYTES;
    double ns = fmax(turns * turn_ns, float_turns * launch->rates->atomic_same_address_ns);
    *at_one_address = fmax(counts->busiest_float_turns * launch->rates->atomic_same_address_ns,
                           counts->busiest_address_turns * turn_ns) > ns / 2;
    return ns;
}
