#include "common/estimate/variant-model.h"

#include "common/device/warp.h"
#include "common/estimate/bus-model.h"
#include "common/estimate/launch-model.h"
#include "common/estimate/stream-model.h"

#include <math.h>

/* About how many launches the driver's queue holds. The host queues these before the timing starts.
 */
#define QUEUED_CALLS 1000
/* The factors by which a launch's cost, or a clear's or a copy's, may be off. */
#define CALIBRATED_UNCERTAINTY 1.25
#define UNCALIBRATED_UNCERTAINTY 1.6
/* Scattered accesses and atomics across the bus are slower than their bytes suggest. */
#define MAPPED_UNCERTAINTY 2

/* One of the workload's launches, with an empty or with a warm L2. */
typedef struct {
    GxEstimate *estimate; /* NULL until it is needed */
    double times;         /* in the sample that is being summed */
} Launch;

typedef struct {
    const GxWorkload *workload;
    const GxVariantConditions *conditions;
    Launch *launches; /* two for each: at 2 × its index when cold, and then when warm */
    guint n_launches;
} Model;

static double uncertainty(const GxCardRates *rates)
{
    return rates->is_calibrated ? CALIBRATED_UNCERTAINTY : UNCALIBRATED_UNCERTAINTY;
}

static void add_time(GxEstimate *sum, const GxCardRates *rates, GxTerm term, double ms)
{
    sum->terms[term] += ms;
    sum->ms += ms;
    sum->low_ms += ms / uncertainty(rates);
    sum->high_ms += ms * uncertainty(rates);
}

void gx_variant_model_add_launches(GxEstimate *estimate, const GxCardRates *rates, double count)
{
    add_time(estimate, rates, GX_TERM_LAUNCH,
             (rates->launch_us + fmax(count - 1, 0) * rates->next_launch_us) / 1000);
    /* Many short kernels end faster than the host can queue them. */
    double host_ms = fmax(count - QUEUED_CALLS, 0) * rates->launch_call_us / 1000;
    add_time(estimate, rates, GX_TERM_LAUNCH, fmax(host_ms - estimate->ms, 0));
    estimate->high_ms = fmax(estimate->high_ms, host_ms * GX_HOST_CALL_UNCERTAINTY);
}

/* L2 does not keep mapped memory, so all that leaves an SM crosses the bus, and none of it reaches
 * DRAM. Scratch memory is on the card, but the counts do not say which accesses go there. */
static void move_to_bus(GxEstimate *launch, const GxLaunchCounts *counts,
                        const GxVariantConditions *conditions)
{
    const GxCardRates *rates = conditions->rates;
    double sums[GX_N_COUNTS];
    gx_launch_counts_sum(counts, sums);
    double written =
        GX_SECTOR_BYTES * sums[GX_COUNT_STORE_SECTORS] * gx_shape_volume(&counts->grid);
    double read =
        fmax(launch->details.l2_bytes - written, gx_launch_model_distinct_bytes(counts, FALSE));
    double ms = gx_bus_model_mapped_ms(rates, read, written);
    double factor = gx_bus_model_uncertainty(rates, GX_MEMORY_MAPPED);
    double scratch =
        gx_point_scratch_bytes(conditions->point) / gx_point_footprint(conditions->point);

    launch->terms[GX_TERM_BUS] = ms;
    launch->terms[GX_TERM_DRAM] = launch->details.dram_bytes = 0;
    launch->ms = hypot(launch->ms, ms);
    launch->low_ms = fmax(launch->low_ms, ms * (1 - scratch) / factor);
    launch->high_ms += ms * factor * MAPPED_UNCERTAINTY;
}

/* Returns NULL if its block fits no SM. */
static Launch *find_launch(Model *self, guint index, gboolean is_warm)
{
    const GxVariantConditions *conditions = self->conditions;
    const GxLaunchCounts *counts = self->workload->launches->pdata[index];
    gboolean is_mapped =
        gx_point_shares_memory(conditions->point) && conditions->point->memory == GX_MEMORY_MAPPED;
    Launch *launch = &self->launches[2 * index + (is_warm && !is_mapped)];
    if (launch->estimate)
        return launch;
    GxCardRates rates = *conditions->rates;
    if (is_mapped)
        rates.dram_latency_cycles = rates.l2_latency_cycles =
            1000 * rates.mapped_latency_us * rates.clock_ghz;
    launch->estimate = gx_launch_model_estimate(
        counts,
        &(GxLaunchConditions){.device = conditions->device,
                              .rates = &rates,
                              .registers = conditions->registers ? conditions->registers[index] : 0,
                              .is_warm = is_warm && !is_mapped});
    if (launch->estimate && is_mapped)
        move_to_bus(launch->estimate, counts, conditions);
    return launch->estimate ? launch : NULL;
}

double gx_variant_model_memory_step_ms(const GxCardRates *rates, const GxWorkloadStep *step,
                                       gboolean is_warm, GxTerm *limit)
{
    gboolean is_clear = step->kind == GX_STEP_CLEAR;
    gboolean stays_in_l2 = is_clear ? step->bytes <= rates->l2_dirty_bytes
                                    : is_warm && 2 * step->bytes <= rates->l2_usable_bytes;
    double ns = is_clear ? 1 / rates->dram_write_gbytes_per_s : 2 / rates->dram_copy_gbytes_per_s;
    if (stays_in_l2)
        ns = 1 / rates->l2_write_gbytes_per_s + (is_clear ? 0 : 1 / rates->l2_read_gbytes_per_s);
    *limit = stays_in_l2 ? GX_TERM_L2 : GX_TERM_DRAM;
    return ns * step->bytes / 1e6;
}

/* Counts the launches of all the repeats, and adds the clears and the device copies to `sum`. Only
 * the first step to read the arrays finds L2 as `is_warm` says. Sets `device_ms`, for each step, to
 * the time of one. Returns FALSE if a launch fits no SM. */
static gboolean count_steps(Model *self, gboolean is_warm, GxEstimate *sum, double *device_ms)
{
    const GxCardRates *rates = self->conditions->rates;
    double repeats = (double)gx_point_repeats(self->conditions->point);
    for (guint i = 0; i < self->workload->steps->len; i++) {
        const GxWorkloadStep *step = &g_array_index(self->workload->steps, GxWorkloadStep, i);
        double times = (double)step->times * repeats;
        if (step->kind == GX_STEP_LAUNCH) {
            Launch *first = find_launch(self, step->launch, is_warm);
            Launch *later = times > 1 ? find_launch(self, step->launch, TRUE) : first;
            if (!first || !later)
                return FALSE;
            first->times++;
            later->times += times - 1;
            device_ms[i] = first->estimate->ms;
        } else if (step->kind == GX_STEP_CLEAR || step->kind == GX_STEP_DEVICE_COPY) {
            GxTerm limit;
            device_ms[i] = gx_variant_model_memory_step_ms(rates, step, is_warm, &limit);
            add_time(sum, rates, limit, times * device_ms[i]);
            add_time(sum, rates, GX_TERM_LAUNCH, times * rates->clear_us / 1000);
        }
        is_warm |= step->kind != GX_STEP_CLEAR;
    }
    return TRUE;
}

/* Until the sum is complete, a line's `share` is its time in milliseconds. */
static void add_line(GArray *lines, const GxLineShare *line, double ms)
{
    GX_FOR_ALL (GxLineShare, known, lines) {
        if (known->line == line->line && g_str_equal(known->file, line->file)) {
            known->limit = ms > known->share ? line->limit : known->limit;
            known->share += ms;
            return;
        }
    }
    GxLineShare added = {
        .file = g_strdup(line->file), .line = line->line, .share = ms, .limit = line->limit};
    g_array_append_val(lines, added);
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    const GxLineShare *x = a, *y = b;
    int order = strcmp(x->file, y->file);
    return order != 0 ? order : (x->line > y->line) - (x->line < y->line);
}

static double launch_ms(const Launch *launch)
{
    return launch->times > 0 ? launch->times * launch->estimate->ms : 0;
}

/* Returns the time of all the launches that have the same kernel as the one at `index`. */
static double kernel_ms(const Model *self, guint index)
{
    GxLaunchCounts **counts = (GxLaunchCounts **)self->workload->launches->pdata;
    double ms = 0;
    for (guint i = 0; i < self->n_launches; i++)
        if (g_strcmp0(counts[i / 2]->kernel, counts[index / 2]->kernel) == 0)
            ms += launch_ms(&self->launches[i]);
    return ms;
}

/* Returns the number of launches. */
static double add_kernels(const Model *self, GxEstimate *sum)
{
    double blocks = 0, dram_bytes = 0, l2_bytes = 0, atomics = 0;
    double count = 0, most_kernel_ms = -1, most_launch_ms = -1;
    for (guint i = 0; i < self->n_launches; i++) {
        const Launch *launch = &self->launches[i];
        const GxEstimate *part = launch->estimate;
        if (!part || launch->times == 0)
            continue;
        count += launch->times;
        blocks += launch->times * part->details.blocks;
        dram_bytes += launch->times * part->details.dram_bytes;
        l2_bytes += launch->times * part->details.l2_bytes;
        atomics += launch->times * part->details.same_address_atomics;
        sum->ms += launch_ms(launch);
        sum->low_ms += launch->times * part->low_ms;
        sum->high_ms += launch->times * part->high_ms;
        for (GxTerm term = 0; term < GX_N_TERMS; term++)
            sum->terms[term] += launch->times * part->terms[term];
        GX_FOR_ALL (const GxLineShare, line, part->lines)
            add_line(sum->lines, line, line->share * launch_ms(launch));

        double ms = kernel_ms(self, i);
        if (ms > most_kernel_ms || (ms == most_kernel_ms && launch_ms(launch) > most_launch_ms)) {
            most_kernel_ms = ms;
            most_launch_ms = launch_ms(launch);
            sum->details = part->details;
        }
    }
    sum->details.launches = count;
    sum->details.all_blocks = blocks;
    sum->details.all_dram_bytes = dram_bytes;
    sum->details.all_l2_bytes = l2_bytes;
    sum->details.all_same_address_atomics = atomics;
    return count;
}

/* An empty L2 lacks the kernels' code too, so each kernel's first launch waits for DRAM. */
static void add_code_fetches(const Model *self, GxEstimate *sum)
{
    const GxCardRates *rates = self->conditions->rates;
    g_autoptr(GHashTable) kernels = g_hash_table_new(g_str_hash, g_str_equal);
    GX_FOR_PTRS (const GxLaunchCounts, counts, self->workload->launches)
        g_hash_table_add(kernels, counts->kernel ? counts->kernel : "");
    add_time(sum, rates, GX_TERM_LAUNCH,
             g_hash_table_size(kernels) * rates->dram_latency_cycles / rates->clock_ghz / 1e6);
}

/* Returns the estimate of one sample, or NULL if a launch fits no SM. */
static GxEstimate *sum_sample(Model *self, gboolean is_warm)
{
    const GxVariantConditions *conditions = self->conditions;
    const GxVariant *variant = conditions->point->variant;
    g_autofree double *device_ms = g_new0(double, self->workload->steps->len);
    g_autoptr(GxEstimate) sum = gx_estimate_new();
    sum->ms = sum->low_ms = sum->high_ms = 0;
    sum->is_calibrated = conditions->rates->is_calibrated;
    for (guint i = 0; i < self->n_launches; i++)
        self->launches[i].times = 0;
    if (!count_steps(self, is_warm, sum, device_ms))
        return NULL;

    double launches = add_kernels(self, sum);
    if (!is_warm)
        add_code_fetches(self, sum);
    if (variant->uploads || variant->downloads)
        gx_stream_model_schedule(sum, self->workload, device_ms, conditions->point,
                                 conditions->device, conditions->rates);
    else
        gx_variant_model_add_launches(sum, conditions->rates, launches);
    GX_FOR_ALL (GxLineShare, line, sum->lines)
        line->share = fmin(line->share / sum->ms, 1);
    g_array_sort(sum->lines, compare_lines);
    gx_bus_model_add_copies(sum, conditions->point, conditions->rates);
    return g_steal_pointer(&sum);
}

static void add_traps(Model *self, GxEstimate *estimate)
{
    g_autoptr(GxEstimate) warm = sum_sample(self, TRUE);
    double calls = 0;
    GX_FOR_ALL (const GxWorkloadStep, step, self->workload->steps)
        calls += (double)step->times * (double)gx_point_repeats(self->conditions->point);
    estimate->warm_ms = warm ? warm->ms : NAN;
    /* With more, the driver's queue fills up, and the host has to wait for the GPU after all. */
    if (calls <= QUEUED_CALLS)
        estimate->unsynchronised_ms = calls * self->conditions->rates->launch_call_us / 1000;
}

GxEstimate *gx_variant_model_estimate(const GxWorkload *workload,
                                      const GxVariantConditions *conditions)
{
    guint count = 2 * workload->launches->len;
    g_autofree Launch *launches = g_new0(Launch, count);
    Model self = {
        .workload = workload, .conditions = conditions, .launches = launches, .n_launches = count};
    GxEstimate *estimate = sum_sample(&self, conditions->warm_cache);
    if (estimate && conditions->traps && !gx_point_includes_copies(conditions->point))
        add_traps(&self, estimate);
    for (guint i = 0; i < count; i++)
        g_clear_pointer(&launches[i].estimate, gx_estimate_unref);
    return estimate;
}
