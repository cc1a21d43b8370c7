#include "common/estimate/launch-model.h"

#include "common/estimate/cache-model.h"
#include "common/inspection/memory-request.h"
#include "common/util/for-each.h"

#include <math.h>
#include <stdio.h>
double gx_tune(const char *name, double value);
double gx_tune(const char *name, double value)
{
    const char *t = g_getenv(name);
    return t ? g_ascii_strtod(t, NULL) : value;
}
#define T(name, value)                                                                             \
    ({                                                                                             \
        static double v = NAN;                                                                     \
        isnan(v) ? (v = gx_tune(#name, value)) : v;                                                \
    })

#define PROLOGUE_INSTRUCTIONS T(prologue, 16)

typedef struct {
    const GxLaunchCounts *counts;
    const GxCardRates *rates;
    double sums[GX_N_COUNTS]; /* for a block */
    double blocks, sms, warps;
    double partial_share;
    double local_bytes; /* for each thread */
    GxOccupancy occupancy;
    double resident_blocks; /* on the busiest SM */
    GxCacheTraffic traffic;
    double dram_ns, dram_bytes; /* of the whole launch */
} Model;

/* What a block, or one line of it, costs each unit. An SM's units and the card's work side by side,
 * so each has its own time. */
typedef struct {
    double sm_cycles[GX_N_TERMS];
    double card_ns[GX_N_TERMS];
} Costs;

static double smooth_max(double a, double b, double power)
{
    double larger = fmax(a, b);
    return larger > 0 ? larger * pow(1 + pow(fmin(a, b) / larger, power), 1 / power) : 0;
}

static double share_of(double part, double whole)
{
    return whole > 0 ? CLAMP(part / whole, 0, 1) : 0;
}

static double arithmetic_cycles(const GxCardRates *rates, const double *counts,
                                double other_instructions)
{
    double issue = other_instructions * rates->issue_cycles, integer = 0, multiply = 0, special = 0,
           f64 = 0;
    for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++) {
        double cycles = counts[kind] * rates->instruction_cycles[kind];
        gboolean is_single = TRUE;
        switch (kind) {
        case GX_INSTRUCTION_INTEGER:
            integer += T(ints, 1) * cycles;
            issue += (T(ints, 1) - 1) * counts[kind] * rates->issue_cycles;
            break;
        case GX_INSTRUCTION_INTEGER_MULTIPLY:
            multiply += cycles;
            break;
        case GX_INSTRUCTION_CONVERT:
        case GX_INSTRUCTION_SPECIAL:
            special += cycles;
            issue += T(specialissue, 1) * counts[kind] * rates->issue_cycles;
            break;
        case GX_INSTRUCTION_F64_CONVERT:
            special += cycles;
            break;
        case GX_INSTRUCTION_F64:
            f64 += cycles;
            break;
        case GX_INSTRUCTION_BRANCH:
        case GX_INSTRUCTION_F32:
            issue += cycles - counts[kind] * rates->issue_cycles;
            break;
        default:
            is_single = FALSE;
            *(gx_instruction_kinds[kind].is_f64 ? &f64 : &issue) += cycles;
            issue += gx_instruction_kinds[kind].is_f64 ? T(f64issue, 0.5) * cycles : 0;
        }
        issue += is_single ? counts[kind] * rates->issue_cycles : 0;
    }
    double unit = fmax(fmax(integer, multiply), fmax(special, f64));
    return smooth_max(T(issue, 1) * issue, unit, T(ppipe, 6));
}

static double shared_cycles(const GxCardRates *rates, const double *counts)
{
    return smooth_max(counts[GX_COUNT_SHARED_REQUESTS] * rates->wavefront_cycles,
                      counts[GX_COUNT_SHARED_WAVEFRONTS] * rates->conflict_cycles, 30) *
               T(shw, 1) +
           counts[GX_COUNT_SHUFFLES] * rates->shuffle_cycles +
           counts[GX_COUNT_BARRIERS] * rates->barrier_cycles * T(barc, 0.3);
}

static double texture_cycles(const GxCardRates *rates, const double *counts)
{
    return counts[GX_COUNT_TEXTURE_READS] * rates->texture_cycles +
           counts[GX_COUNT_CONSTANT_ADDRESSES] * rates->constant_cycles;
}

static double shared_atomic_cycles(const GxCardRates *rates, const double *counts)
{
    return counts[GX_COUNT_SHARED_INTEGER_ATOMICS] * rates->shared_atomic_cycles +
           counts[GX_COUNT_SHARED_FLOAT_ATOMICS] * rates->shared_float_atomic_cycles;
}

typedef struct {
    double sectors, lines;
} Misses;

/* Returns the loads that go on to L2. */
static Misses find_l1_misses(const Model *self, const double *counts)
{
    double first = self->traffic.new_miss_share, again = self->traffic.repeat_miss_share;
    return (Misses){
        .sectors =
            first * counts[GX_COUNT_NEW_LOAD_SECTORS] +
            again * fmax(counts[GX_COUNT_LOAD_SECTORS] - counts[GX_COUNT_NEW_LOAD_SECTORS], 0),
        .lines = first * counts[GX_COUNT_NEW_LOAD_LINES] +
                 again * fmax(counts[GX_COUNT_LOAD_LINES] - counts[GX_COUNT_NEW_LOAD_LINES], 0)};
}

/* Returns the time of accesses to lines that may be used only in part. */
static double sector_ns(double sectors, double lines, double gbytes_per_s, double line_ns)
{
    return smooth_max(sectors * GX_SECTOR_BYTES / gbytes_per_s, lines * line_ns, 8);
}

/* A line that a request fills only in part costs more than its sectors. */
static double store_ns(const GxCardRates *rates, const double *counts)
{
    double sectors = counts[GX_COUNT_STORE_SECTORS], lines = counts[GX_COUNT_STORE_LINES],
           each_ns = GX_SECTOR_BYTES / rates->l2_write_gbytes_per_s;
    double unused = 1 - share_of(counts[GX_COUNT_USED_BYTES],
                                 GX_SECTOR_BYTES * (sectors + counts[GX_COUNT_LOAD_SECTORS]));
    unused = fmax(unused, 1 - share_of(sectors - lines, 3 * lines));
    return (sectors + T(local, 2) * counts[GX_COUNT_LOCAL_STORE_SECTORS]) * each_ns +
           T(stl, 1.15) * lines * unused * fmax(rates->l2_scattered_write_ns - each_ns, 0);
}

static Costs find_costs(const Model *self, const double *counts, double other_instructions)
{
    const GxCardRates *rates = self->rates;
    Misses misses = find_l1_misses(self, counts);
    Costs costs = {0};
    costs.sm_cycles[GX_TERM_ARITHMETIC] =
        arithmetic_cycles(rates, counts,
                          other_instructions + counts[GX_COUNT_REQUESTS] +
                              counts[GX_COUNT_SHUFFLES] + counts[GX_COUNT_BARRIERS]);
    costs.sm_cycles[GX_TERM_L1_SHARED] =
        shared_cycles(rates, counts) +
        fmax(counts[GX_COUNT_GLOBAL_REQUESTS] * rates->l1_request_cycles,
             (counts[GX_COUNT_L1_WAVEFRONTS] + T(split, 0.5) * counts[GX_COUNT_L1_SPLIT_REQUESTS]) *
                 rates->conflict_cycles) +
        counts[GX_COUNT_LOCAL_WAVEFRONTS] * rates->l1_request_cycles +
        T(extra, 1) * counts[GX_COUNT_L1_EXTRA_LINES] * rates->l1_line_cycles +
        T(fill, 0.5) * misses.lines;
    costs.sm_cycles[GX_TERM_L1_SHARED] =
        smooth_max(costs.sm_cycles[GX_TERM_L1_SHARED], texture_cycles(rates, counts), 8);
    costs.sm_cycles[GX_TERM_ATOMICS] = shared_atomic_cycles(rates, counts);
    costs.sm_cycles[GX_TERM_L2] =
        GX_SECTOR_BYTES * fmax(misses.sectors / rates->sm_read_bytes_per_cycle,
                               (counts[GX_COUNT_STORE_SECTORS] + counts[GX_COUNT_ATOMIC_SECTORS]) /
                                   rates->sm_write_bytes_per_cycle);
    costs.card_ns[GX_TERM_L2] =
        smooth_max(sector_ns(misses.sectors, misses.lines, rates->l2_read_gbytes_per_s,
                             T(l2line, 0.65) * rates->l2_scattered_read_ns),
                   store_ns(rates, counts), T(pl2, 1));
    costs.card_ns[GX_TERM_L2] += T(fillw, 0) * counts[GX_COUNT_NEW_STORE_SECTORS] *
                                 self->partial_share * self->rates->l2_scattered_write_ns;
    costs.card_ns[GX_TERM_ATOMICS] =
        fmax(counts[GX_COUNT_ATOMIC_SECTORS] * rates->atomic_sector_ns,
             counts[GX_COUNT_ATOMIC_LINES] * rates->atomic_scattered_ns);

    const double *sums = self->sums;
    double first_uses = counts[GX_COUNT_NEW_LOAD_SECTORS] + counts[GX_COUNT_NEW_STORE_SECTORS] +
                        counts[GX_COUNT_ATOMIC_SECTORS];
    costs.card_ns[GX_TERM_DRAM] =
        self->dram_ns / self->blocks *
        share_of(first_uses, sums[GX_COUNT_NEW_LOAD_SECTORS] + sums[GX_COUNT_NEW_STORE_SECTORS] +
                                 sums[GX_COUNT_ATOMIC_SECTORS]);
    return costs;
}

static void find_dram_time(Model *self)
{
    const GxCardRates *rates = self->rates;
    const double *bytes = self->traffic.dram_bytes;
    double random = self->traffic.random_share;
    double read = bytes[rates->dram_fetch_bytes > GX_SECTOR_BYTES ? GX_UNIT_READ_PAIRS
                                                                  : GX_UNIT_READ_SECTORS],
           written = bytes[GX_UNIT_WRITTEN_SECTORS];
    /* A sector that is written only in part must be read first. */
    read += fmin(written, T(partial, 2) * fmax(written - bytes[GX_UNIT_WRITTEN_WORDS], 0));
    /* Local arrays that L2 cannot hold for all the running threads go to DRAM and come back. */
    double local = fmin(GX_SECTOR_BYTES * self->sums[GX_COUNT_LOCAL_STORE_SECTORS],
                        self->local_bytes * GX_WARP * self->warps);
    double spilled =
        self->blocks * local *
        (1 - share_of(rates->l2_usable_bytes, local * self->resident_blocks * self->sms));
    read += spilled;
    written += spilled;
    double read_ns = read / rates->dram_read_gbytes_per_s,
           write_ns = written / rates->dram_write_gbytes_per_s;
    double turning_ns = fmin(read, written) *
                        fmax(2 / rates->dram_copy_gbytes_per_s - 1 / rates->dram_read_gbytes_per_s -
                                 1 / rates->dram_write_gbytes_per_s,
                             0);
    double lines_ns = (bytes[GX_UNIT_READ_LINES] * rates->dram_random_read_ns +
                       bytes[GX_UNIT_WRITTEN_LINES] * rates->dram_random_write_ns *
                           share_of(bytes[GX_UNIT_WRITTEN_LINES] - written,
                                    0.75 * bytes[GX_UNIT_WRITTEN_LINES])) /
                      GX_LINE_BYTES;
    self->dram_bytes = read + written;
    self->dram_ns = fmax(read_ns + write_ns + turning_ns,
                         lines_ns * (T(ordered, 0.65) + (1 - T(ordered, 0.65)) * random));
}

typedef struct {
    double cycles, memory_cycles, barrier_cycles;
} Latency;

static Latency find_latency(const Model *self, double arithmetic_cycles)
{
    const GxCardRates *rates = self->rates;
    const double *path = self->counts->path, *sums = self->sums;
    Misses misses = find_l1_misses(self, sums);
    /* A warp waits for the slowest of its loads, and a barrier or a block's end for the slowest
     * warp. */
    double steps = fmax(path[GX_PATH_NEW_LOAD], 1),
           joins = fmin((path[GX_PATH_BARRIER] + 1) / steps, 1);
    double in_flight = fmax(sums[GX_COUNT_NEW_LOAD_LINES] / self->warps / steps, 1);
    double together = in_flight * pow(self->warps, pow(joins, T(joinp, 0.4)));
    double from_dram = share_of(self->traffic.dram_bytes[GX_UNIT_READ_SECTORS],
                                self->blocks * misses.sectors * GX_SECTOR_BYTES);
    double any_from_dram = 1 - pow(1 - from_dram, pow(together, T(anyp, 0.5)));
    double any_from_l2 = 1 - pow(1 - self->traffic.new_wait_share, pow(together, T(anyl1, 0.3)));
    double width = share_of(sums[GX_COUNT_LOAD_SECTORS] + sums[GX_COUNT_STORE_SECTORS] -
                                sums[GX_COUNT_GLOBAL_REQUESTS],
                            3 * sums[GX_COUNT_GLOBAL_REQUESTS]);
    double l2 = (1 + width * T(l2lat, 0.2)) * rates->l2_latency_cycles *
                (1 + T(l2slow, 0.04) * log2(together)),
           dram = (1 + width * T(dramlat, 0.08)) * rates->dram_latency_cycles *
                  (1 + T(slow, 0.07) * log2(together));
    double miss = l2 + any_from_dram * (dram - l2), hit = rates->l1_latency_cycles;
    double repeat_miss = 1 - pow(1 - self->traffic.repeat_miss_share, T(repp, 2));

    Latency latency = {
        .memory_cycles =
            path[GX_PATH_NEW_LOAD] * (hit + any_from_l2 * (miss - hit)) +
            path[GX_PATH_REPEATED_LOAD] *
                (hit + repeat_miss * (l2 - hit) + self->traffic.repeat_dram_share * (dram - l2)) +
            path[GX_PATH_L2_ACCESS] * T(atomlat, 1.3) * l2,
        .barrier_cycles =
            path[GX_PATH_BARRIER] *
            fmax(rates->barrier_latency_cycles + (self->warps - 8) * rates->barrier_cycles,
                 rates->barrier_latency_cycles / 2) *
            T(barlat, 1)};
    latency.memory_cycles += sums[GX_COUNT_POLLS] > 0 ? T(poll, 16) * dram : 0;
    double chain = path[GX_PATH_SHARED_LOAD] * rates->shared_latency_cycles +
                   path[GX_PATH_SHUFFLE] * rates->shuffle_latency_cycles;
    chain += T(cas, 1) * sums[GX_COUNT_SHARED_FLOAT_ATOMICS] * self->counts->busiest_warp *
             rates->shared_latency_cycles;
    for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++)
        chain += path[kind] * rates->instruction_latency_cycles[kind] *
                 (kind == GX_INSTRUCTION_BRANCH ? T(brlat, 1.3) : 1);
    /* A warp can use only its own scheduler's part of the SM. */
    double alone =
        self->counts->busiest_warp * arithmetic_cycles / rates->issue_cycles * T(alone, 1.2);
    alone +=
        T(serial, 0.5) * self->counts->busiest_warp *
        (sums[GX_INSTRUCTION_SPECIAL] * rates->instruction_latency_cycles[GX_INSTRUCTION_SPECIAL] +
         sums[GX_INSTRUCTION_F32_EXP] * rates->instruction_latency_cycles[GX_INSTRUCTION_F32_EXP] +
         sums[GX_INSTRUCTION_F64_EXP] * rates->instruction_latency_cycles[GX_INSTRUCTION_F64_EXP]);
    alone += T(serialld, 2) * self->counts->busiest_warp * sums[GX_COUNT_REQUESTS];
    latency.cycles = latency.memory_cycles + latency.barrier_cycles +
                     smooth_max(T(chain, 1) * chain, alone, T(palone, 1.5));
    return latency;
}

/* Adds a wave of so many blocks to the estimate, `times` over. */
static void add_waves(GxEstimate *estimate, const Model *self, const Costs *costs,
                      double latency_ns, double blocks, double times)
{
    if (blocks == 0 || times == 0)
        return;
    double on_sm = ceil(blocks / self->sms), busy_ns = 0;
    /* The warps of an SM are divided among its schedulers. */
    double schedulers = round(1 / self->rates->issue_cycles), warps = on_sm * self->warps;
    double uneven = self->counts->busiest_warp * self->warps > 1.5
                        ? 1
                        : ceil(warps / schedulers) * schedulers / warps;
    for (GxTerm term = GX_TERM_DRAM; term <= GX_TERM_ATOMICS; term++) {
        double cycles = on_sm * costs->sm_cycles[term] * (term == GX_TERM_ARITHMETIC ? uneven : 1);
        double ns = fmax(cycles / self->rates->clock_ghz, blocks * costs->card_ns[term]);
        estimate->terms[term] += times * ns / 1e6;
        busy_ns = smooth_max(busy_ns, ns, T(pbusy, 4.3));
    }
    /* The warps of a block that has barriers work and wait in step, so only other blocks can fill
     * their waits. */
    gboolean is_in_step = self->counts->path[GX_PATH_BARRIER] > 0 ||
                          self->counts->path[GX_PATH_NEW_LOAD] < T(shortp, 3.5);
    double units = is_in_step ? on_sm : warps;
    latency_ns +=
        (is_in_step && on_sm > 1 ? T(own, 0.4) : T(own1, 0.1)) *
        smooth_max(costs->sm_cycles[GX_TERM_ARITHMETIC], costs->sm_cycles[GX_TERM_L1_SHARED], 2) /
        self->rates->clock_ghz;
    double power = 1 + (T(plat, 4) - 1) * (1 - T(pone, 0.45) / pow(units, T(punits, 0.7)));
    /* Blocks that wait for the ones before them all work in step. */
    power = self->sums[GX_COUNT_POLLS] > 0 ? 1 : power;
    estimate->terms[GX_TERM_LATENCY] += times * latency_ns / 1e6;
    estimate->ms += times * smooth_max(busy_ns, latency_ns, power) / 1e6;
}

/* Returns the time that atomics wait for each other. The blocks of a wave may all work on one small
 * part of an array, even if the launch spreads over all of it. */
static double contended_ns(const Model *self)
{
    const GxLaunchCounts *counts = self->counts;
    double turns = counts->busiest_group_turns,
           running = fmin(self->resident_blocks * self->sms / self->blocks, 1);
    GX_FOR_ALL (const GxArrayFootprint, array, counts->arrays) {
        double groups =
            (array->span + (array->reach - array->span) * running) / GX_ATOMIC_GROUP_BYTES +
            (array->reach > 2 * array->span);
        groups = fmax(groups, fmin(fmin(array->shift[0], array->span) *
                                       (array->overlap[GX_UNIT_WRITTEN_WORDS][0] == 0) * running *
                                       self->blocks,
                                   array->reach) /
                                  GX_ATOMIC_GROUP_BYTES);
        turns = fmax(turns, self->blocks * array->atomic_turns / fmax(groups, 1));
    }
    return fmax(turns * T(turn, 1.1) * self->rates->atomic_same_line_ns * GX_SECTOR_BYTES /
                    GX_LINE_BYTES,
                counts->busiest_float_turns * self->rates->atomic_same_address_ns);
}

static void add_lines(GxEstimate *estimate, const Model *self, double waiting_share)
{
    guint count = self->counts->lines->len;
    g_autofree double(*parts)[GX_N_TERMS] = g_malloc0_n(count + 1, sizeof *parts);
    double *sums = parts[count], weights[GX_N_TERMS], all_weights = 0;
    for (guint i = 0; i < count; i++) {
        const double *counts = g_array_index(self->counts->lines, GxLineWork, i).counts;
        Costs costs = find_costs(self, counts, 0);
        costs.sm_cycles[GX_TERM_LATENCY] = counts[GX_COUNT_WAITING];
        for (GxTerm term = 0; term < GX_N_TERMS; term++) {
            parts[i][term] = fmax(costs.sm_cycles[term] / self->rates->clock_ghz / self->sms,
                                  costs.card_ns[term]);
            sums[term] += parts[i][term];
        }
    }
    for (GxTerm term = 0; term < GX_N_TERMS; term++) {
        weights[term] = pow(estimate->terms[term] / estimate->ms, 4);
        all_weights += weights[term];
    }
    weights[GX_TERM_LATENCY] *= waiting_share;
    for (guint i = 0; i < count; i++) {
        const GxLineWork *work = &g_array_index(self->counts->lines, GxLineWork, i);
        GxLineShare line = {
            .file = g_strdup(work->file), .line = work->line, .limit = GX_TERM_ARITHMETIC};
        double most = 0;
        for (GxTerm term = 0; term < GX_N_TERMS; term++) {
            double share = share_of(parts[i][term], sums[term]) * weights[term] / all_weights;
            line.share += share;
            line.limit = share > most ? term : line.limit;
            most = fmax(most, share);
        }
        g_array_append_val(estimate->lines, line);
    }
}

static void describe_memory(GxEstimateDetails *details, const Model *self, const Costs *costs)
{
    const double *sums = self->sums;
    double sectors = sums[GX_COUNT_LOAD_SECTORS] + sums[GX_COUNT_STORE_SECTORS],
           l1_cycles = costs->sm_cycles[GX_TERM_L1_SHARED];
    details->dram_bytes = details->all_dram_bytes = self->dram_bytes;
    details->l2_bytes = self->blocks * GX_SECTOR_BYTES *
                        (find_l1_misses(self, sums).sectors + sums[GX_COUNT_STORE_SECTORS] +
                         sums[GX_COUNT_ATOMIC_SECTORS]);
    details->distinct_bytes = gx_launch_model_distinct_bytes(self->counts, FALSE) +
                              gx_launch_model_distinct_bytes(self->counts, TRUE);
    details->requested_bytes = self->blocks * sums[GX_COUNT_LANE_BYTES];
    if (sectors > 0) {
        details->bytes_used = share_of(sums[GX_COUNT_USED_BYTES], GX_SECTOR_BYTES * sectors);
        details->sectors = sectors / sums[GX_COUNT_GLOBAL_REQUESTS];
        details->least_sectors = CLAMP(details->sectors * details->bytes_used, 1, details->sectors);
        details->bytes_per_lane = sums[GX_COUNT_LANE_BYTES] / sums[GX_COUNT_GLOBAL_LANES];
    }
    if (sums[GX_COUNT_SHARED_LEAST_WAVEFRONTS] > 0)
        details->bank_conflicts =
            sums[GX_COUNT_SHARED_WAVEFRONTS] / sums[GX_COUNT_SHARED_LEAST_WAVEFRONTS];
    details->shared_bytes = (double)self->counts->shared_bytes;
    details->shared_share = share_of(shared_cycles(self->rates, sums), l1_cycles);
    details->shuffle_share =
        share_of(sums[GX_COUNT_SHUFFLES] * self->rates->shuffle_cycles, l1_cycles);
    details->texture_share = share_of(texture_cycles(self->rates, sums), l1_cycles);
}

static void describe(GxEstimate *estimate, const Model *self, const Costs *costs,
                     const GxLaunchConditions *conditions)
{
    GxEstimateDetails *details = &estimate->details;
    const double *sums = self->sums;
    double wave = (double)self->occupancy.blocks * self->sms, arithmetic = 0;
    details->launches = 1;
    details->blocks = self->blocks;
    details->threads_per_block = gx_shape_volume(&self->counts->block);
    details->are_registers_guessed = conditions->registers == 0;
    details->blocks_per_sm = (double)self->occupancy.blocks;
    details->occupancy_limit = self->occupancy.limit;
    details->occupancy = self->occupancy.share * fmin(self->blocks / wave, 1);
    details->waves = self->blocks / wave;
    if (sums[GX_COUNT_STATEMENTS] > 0)
        details->active_lanes =
            fmin(sums[GX_COUNT_ACTIVE_LANES] / sums[GX_COUNT_STATEMENTS], GX_WARP);
    describe_memory(details, self, costs);

    double shared_ms = ceil(self->blocks / self->sms) * costs->sm_cycles[GX_TERM_ATOMICS] /
                       self->rates->clock_ghz / 1e6;
    details->shared_atomic_share = share_of(shared_ms, estimate->terms[GX_TERM_ATOMICS]);
    details->same_address_atomics =
        contended_ns(self) / 1e6 > 0.9 * estimate->terms[GX_TERM_ATOMICS]
            ? self->counts->busiest_group_turns
            : 0;
    memset(details->arithmetic_shares, 0, sizeof details->arithmetic_shares);
    for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++)
        arithmetic += sums[kind] * self->rates->instruction_cycles[kind];
    for (int kind = 0; kind < GX_N_INSTRUCTION_KINDS; kind++)
        details->arithmetic_shares[gx_instruction_kinds[kind].group] +=
            share_of(sums[kind] * self->rates->instruction_cycles[kind], arithmetic);
}

static void set_range(GxEstimate *estimate, const Model *self)
{
    double factor = exp(hypot(log(self->rates->is_calibrated ? T(range, 1.3) : 1.6),
                              1.6 * self->counts->sampling_error));
    estimate->low_ms = estimate->ms / factor;
    estimate->high_ms = estimate->ms * factor;
}

/* Returns the bytes that shared memory leaves to L1. The driver gives it one of a few sizes. */
static double find_l1_bytes(const Model *self)
{
    double shared =
        (double)self->occupancy.per_block[GX_LIMIT_SHARED] * (double)self->occupancy.blocks;
    double carved = self->counts->shared_bytes > 0 ? 32768 * ceil(shared / 32768) : 0;
    return fmax(self->rates->l1_bytes - carved, 16384);
}

GxEstimate *gx_launch_model_estimate(const GxLaunchCounts *counts,
                                     const GxLaunchConditions *conditions)
{
    const GxCardRates *rates = conditions->rates;
    gint64 threads = (gint64)gx_shape_volume(&counts->block);
    /* A guess must not rule out a block that can run. */
    gint64 registers = conditions->registers > 0
                           ? conditions->registers
                           : MIN(counts->registers, conditions->device->registers_per_block /
                                                        ((threads + 127) / 128 * 128) / 8 * 8);
    Model self = {.counts = counts,
                  .rates = rates,
                  .blocks = gx_shape_volume(&counts->grid),
                  .sms = (double)conditions->device->sm_count,
                  .warps = ceil((double)threads / GX_WARP),
                  .occupancy =
                      gx_occupancy(conditions->device,
                                   (GxBlockResources){threads, registers, counts->shared_bytes})};
    if (self.occupancy.blocks == 0)
        return NULL;
    gx_launch_counts_sum(counts, self.sums);
    double spills = T(spill, 1) * self.warps * (double)counts->spilled_bytes / 4;
    self.sums[GX_COUNT_REQUESTS] += 2 * spills;
    self.sums[GX_COUNT_LOCAL_WAVEFRONTS] += 2 * spills;
    self.sums[GX_COUNT_LOCAL_STORE_SECTORS] += spills * GX_LINE_BYTES / GX_SECTOR_BYTES;
    self.local_bytes = (double)(counts->local_bytes + counts->spilled_bytes);
    self.resident_blocks = fmin((double)self.occupancy.blocks, ceil(self.blocks / self.sms));
    self.traffic =
        gx_cache_model_traffic(counts, &(GxCaches){.sms = self.sms,
                                                   .resident_blocks = self.resident_blocks,
                                                   .l1_bytes = find_l1_bytes(&self),
                                                   .l2_bytes = rates->l2_usable_bytes,
                                                   .l2_dirty_bytes = rates->l2_dirty_bytes,
                                                   .is_warm = conditions->is_warm});
    double words = 0, sectors = 0;
    GX_FOR_ALL (const GxArrayFootprint, array, counts->arrays) {
        words += array->bytes[GX_UNIT_WRITTEN_WORDS];
        sectors += array->bytes[GX_UNIT_WRITTEN_SECTORS];
    }
    self.partial_share = share_of(2 * (sectors - words), sectors);
    find_dram_time(&self);

    Costs costs = find_costs(&self, self.sums, PROLOGUE_INSTRUCTIONS * self.warps);
    Latency latency = find_latency(&self, costs.sm_cycles[GX_TERM_ARITHMETIC]);
    double wave = (double)self.occupancy.blocks * self.sms, waves = ceil(self.blocks / wave);
    double switch_cycles = T(sw, 0.85) * rates->block_switch_cycles +
                           T(swwarp, 0.5) * self.warps * rates->warp_start_cycles;
    double cycles = latency.cycles + switch_cycles * (waves - 1) / waves;

    GxEstimate *estimate = gx_estimate_new();
    estimate->ms = 0;
    estimate->is_calibrated = rates->is_calibrated;
    add_waves(estimate, &self, &costs, cycles / rates->clock_ghz, wave, floor(self.blocks / wave));
    add_waves(estimate, &self, &costs, cycles / rates->clock_ghz, fmod(self.blocks, wave), 1);
    double start_ms = (T(start, 3) * self.resident_blocks * self.warps * rates->warp_start_cycles +
                       T(start0, 0.5) * rates->l2_latency_cycles) /
                      rates->clock_ghz / 1e6;
    estimate->ms += start_ms;
    /* The slowest block may be among the last to start. */
    double longest_ms = counts->longest_path * latency.cycles / rates->clock_ghz / 1e6;
    estimate->terms[GX_TERM_LATENCY] = fmax(estimate->terms[GX_TERM_LATENCY], longest_ms);
    estimate->ms =
        fmax(estimate->ms + T(tail, 1.2) * longest_ms * (1 - 1 / counts->longest_path), longest_ms);

    double contended_ms = contended_ns(&self) / 1e6;
    estimate->terms[GX_TERM_ATOMICS] = fmax(estimate->terms[GX_TERM_ATOMICS], contended_ms);
    estimate->terms[GX_TERM_BLOCK_RATE] =
        fmax(self.blocks * rates->block_start_ns, ceil(self.blocks / self.sms) * self.warps *
                                                      rates->warp_start_cycles / rates->clock_ghz) /
        1e6;
    estimate->ms = smooth_max(smooth_max(estimate->ms, contended_ms, T(patom, 1.3)),
                              estimate->terms[GX_TERM_BLOCK_RATE], T(prate, 20));

    describe(estimate, &self, &costs, conditions);
    estimate->details.registers = (double)registers;
    estimate->details.memory_wait_share = share_of(latency.memory_cycles, cycles);
    estimate->details.barrier_wait_share = share_of(latency.barrier_cycles, cycles);
    add_lines(estimate, &self, share_of(latency.cycles, cycles));
    set_range(estimate, &self);
    return estimate;
}

double gx_launch_model_distinct_bytes(const GxLaunchCounts *counts, gboolean written)
{
    return gx_cache_model_distinct_bytes(counts,
                                         written ? GX_UNIT_WRITTEN_WORDS : GX_UNIT_READ_WORDS);
}
