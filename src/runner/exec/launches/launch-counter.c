#include "runner/exec/launches/launch-counter.h"

#include "common/device/device-rates.h"
#include "common/estimate/launch-model.h"
#include "common/estimate/variant-model.h"
#include "common/util/error.h"
#include "runner/exec/launches/kernel-modules.h"

#include <glib/gi18n.h>
#include <math.h>

/* Counting may take this much processor time, and a share of the time since the start. A kernel's
 * first launch is allowed so many times as much, and the first few samples are always counted. */
#define BUDGET_MS 1500
#define BUDGET_SHARE 0.1
#define NEW_KERNEL_FACTOR 3
#define SURE_SAMPLES 6
/* What each thread of a kernel that cannot be counted is taken to do. */
#define ROUGH_INSTRUCTIONS 50

struct GxLaunchCounter {
    GxExecSession *session;
    GCancellable *cancellable;
    GxCardRates rates;
    GxKernelModules *modules;
    GThreadPool *thread;
    GMutex mutex;
    GCond settled;
    gint64 started_us;
    double spent_ms;    /* in the snapshots */
    guint n_counted[2]; /* the second is for GX_SNAPSHOT_NEW_DATA, so that the others keep their
                           turn */
};

static GxEstimate *model(const GxLaunchCounter *self, const GxLaunchCounts *counts,
                         gint64 registers, gboolean is_warm, GError **error)
{
    const GxDevice *device = self->session->device;
    g_autoptr(GxEstimate) estimate = gx_launch_model_estimate(
        counts,
        &(GxLaunchConditions){
            .device = device, .rates = &self->rates, .registers = registers, .is_warm = is_warm});
    if (!estimate)
        return gx_fail_null(
            error, GX_ERROR_FAILED,
            _("A block needs more registers or shared memory than an SM of the %s has."),
            gx_device_card(device));
    if (!isfinite(estimate->high_ms) || !(estimate->ms >= 0))
        return gx_fail_null(error, GX_ERROR_FAILED, _("Too little is known about the %s."),
                            gx_device_card(device));
    return g_steal_pointer(&estimate);
}

/* The module's static shared memory is that of all its kernels, so the loader's figure is used. */
static GxLaunchCounts *count(GxLaunchCounter *self, GxLaunchSample *sample, GError **error)
{
    g_autoptr(GxMessage) question =
        gx_kernel_modules_new_question(self->modules, sample, "count", error);
    g_autoptr(GxMessage) answer =
        question ? gx_launch_sample_ask(sample, question,
                                        &(GxAskOptions){.cancellable = self->cancellable,
                                                        .spent_ms = &self->spent_ms},
                                        error)
                 : NULL;
    GxLaunchCounts *counts = answer ? gx_launch_counts_read(answer->body) : NULL;
    if (!counts)
        return answer ? gx_json_refuse_null(error, "counts") : NULL;
    counts->shared_bytes = sample->static_bytes + sample->dynamic_bytes;
    return counts;
}

static gboolean count_and_model(GxLaunchCounter *self, GxLaunchSample *sample, GError **error)
{
    g_autoptr(GxLaunchCounts) counts = count(self, sample, error);
    for (int is_warm = 0; counts && is_warm < 2; is_warm++) {
        g_autoptr(GxEstimate) estimate = model(self, counts, 0, is_warm, error);
        if (!estimate)
            return FALSE;
        sample->ms[is_warm] = estimate->ms;
    }
    sample->counts = g_steal_pointer(&counts);
    return sample->counts != NULL;
}

static gboolean is_worth_counting(const GxLaunchCounter *self, GxLaunchSample *sample)
{
    double run_ms = (double)(g_get_monotonic_time() - self->started_us) / 1000,
           factor = sample->reason == GX_SNAPSHOT_NEW_KERNEL ? NEW_KERNEL_FACTOR : 1;
    return sample->reason != GX_SNAPSHOT_REPEAT && !g_cancellable_is_cancelled(self->cancellable) &&
           gx_launch_sample_has_snapshot(sample, FALSE) && !sample->first->no_counts &&
           (self->n_counted[sample->reason == GX_SNAPSHOT_NEW_DATA] < SURE_SAMPLES ||
            self->spent_ms + GX_MODULE_MS * gx_kernel_modules_count(self->modules) <
                factor * (BUDGET_MS + BUDGET_SHARE * run_ms));
}

/* Tells the client the estimate of a launch that has been counted. */
static void send_estimate(GxLaunchCounter *self, GxLaunchSample *sample)
{
    g_autoptr(GxEstimate) estimate = gx_launch_counter_estimate(self, sample, 0, NULL);
    g_autoptr(GxMessage) reply = gx_message_new("launch");
    json_object_set_int_member(reply->body, "number", sample->launch);
    gx_estimate_write(estimate, reply->body);
    gx_exec_session_reply(self->session, reply);
}

static void settle(gpointer data, gpointer counter)
{
    GxLaunchSample *sample = data;
    GxLaunchCounter *self = counter;
    if (is_worth_counting(self, sample)) {
        g_autoptr(GError) error = NULL;
        if (!count_and_model(self, sample, &error) &&
            !g_cancellable_is_cancelled(self->cancellable))
            sample->no_counts = g_steal_pointer(&error);
        self->n_counted[sample->reason == GX_SNAPSHOT_NEW_DATA]++;
    }
    if (sample->counts && sample->first == sample)
        send_estimate(self, sample);
    gx_launch_sample_release(sample);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    sample->is_count_settled = TRUE;
    g_cond_broadcast(&self->settled);
}

GxLaunchCounter *gx_launch_counter_new(GxExecSession *session, GCancellable *cancellable)
{
    GxLaunchCounter *self = g_new(GxLaunchCounter, 1);
    *self = (GxLaunchCounter){
        .session = session,
        .cancellable = cancellable,
        .rates = gx_device_rates(session->device),
        .modules = gx_kernel_modules_new(session->job, GX_COMPILE_COUNT, cancellable),
        .started_us = g_get_monotonic_time()};
    g_mutex_init(&self->mutex);
    g_cond_init(&self->settled);
    gx_kernel_modules_prepare(self->modules);
    self->thread = g_thread_pool_new(settle, self, 1, TRUE, NULL);
    g_thread_pool_set_sort_function(self->thread, gx_launch_sample_compare, NULL);
    return self;
}

void gx_launch_counter_free(GxLaunchCounter *self)
{
    g_thread_pool_free(self->thread, TRUE, TRUE);
    gx_kernel_modules_free(self->modules);
    g_mutex_clear(&self->mutex);
    g_cond_clear(&self->settled);
    g_free(self);
}

void gx_launch_counter_add(GxLaunchCounter *self, GxLaunchSample *sample)
{
    gx_kernel_modules_expect(self->modules, sample);
    g_thread_pool_push(self->thread, sample, NULL);
}

static void wait_for(GxLaunchCounter *self, const GxLaunchSample *sample)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    while (!sample->is_count_settled)
        g_cond_wait(&self->settled, &self->mutex);
}

void gx_launch_counter_wait(GxLaunchCounter *self, const GPtrArray *samples)
{
    GX_FOR_PTRS (const GxLaunchSample, sample, samples)
        wait_for(self, sample);
}

/* The threads read and write their arrays once, or else do a few instructions each. */
static double rough_ms(const GxLaunchCounter *self, const GxLogRecord *record, double threads)
{
    const GxCardRates *rates = &self->rates;
    double cycles = rates->dram_latency_cycles + ROUGH_INSTRUCTIONS * rates->issue_cycles *
                                                     threads / GX_WARP /
                                                     (double)self->session->device->sm_count;
    return fmax(cycles / rates->clock_ghz, record->bytes / rates->dram_copy_gbytes_per_s) / 1e6;
}

double gx_launch_counter_time(GxLaunchCounter *self, GxLaunchSample *sample,
                              const GxLogRecord *record, gboolean is_warm)
{
    const GxDevice *device = self->session->device;
    double threads = (double)record->grid[0] * record->grid[1] * record->grid[2] *
                     record->block[0] * record->block[1] * record->block[2],
           wave = (double)(device->sm_count * device->max_threads_per_sm);
    if (record->amount > 0)
        return ceil(threads / wave) * record->amount / (double)device->clock_khz;

    GxLaunchSample *counted = sample;
    for (; counted; counted = counted->like) {
        wait_for(self, counted);
        if (counted->counts)
            break;
    }
    if (!counted) {
        if (sample)
            sample->first->is_rough = TRUE;
        return rough_ms(self, record, threads);
    }
    /* Until the threads fill the card, more of them take little more time. */
    double counted_threads = gx_shape_volume(&counted->grid) * gx_shape_volume(&counted->block);
    counted->first->is_scaled |= counted != sample || counted->is_used;
    counted->is_used = TRUE;
    return counted->ms[is_warm] * fmax(threads, wave) / fmax(counted_threads, wave);
}

GxEstimate *gx_launch_counter_estimate(GxLaunchCounter *self, GxLaunchSample *sample,
                                       gint64 registers, GError **error)
{
    if (!sample->counts && !count_and_model(self, sample, error))
        return NULL;
    GxEstimate *estimate = model(self, sample->counts, registers, FALSE, error);
    if (!estimate)
        return NULL;
    double blocks_ms = estimate->ms;
    gx_variant_model_add_launches(estimate, &self->rates, 1);
    GX_FOR_ALL (GxLineShare, line, estimate->lines)
        line->share *= blocks_ms / estimate->ms;
    GxEstimateDetails *details = &estimate->details;
    details->launches = 1;
    details->all_blocks = details->blocks;
    details->all_dram_bytes = details->dram_bytes;
    details->all_l2_bytes = details->l2_bytes;
    details->all_same_address_atomics = details->same_address_atomics;
    return estimate;
}
