#include "worker/measure/point-timing.h"

#include "engine/host/cpu-info.h"
#include "worker/measure/sampling.h"

#include <glib/gi18n.h>

/* A CPU sample repeats a short call until it lasts this long, well above the clock's resolution. */
#define SHORTEST_CPU_SAMPLE_MS 0.05
#define SHORT_FIRST_CALL_MS 10
/* Caches, threads and clock speeds get this long to settle, or this share of a small budget. */
#define WARM_UP_MS 10
#define WARM_UP_SHARE 0.02
/* The shares of the budget for each direction of the copies, and for each timing mistake. */
#define COPY_SHARE 0.25
#define TRAP_SHARE 0.5
/* A spoilt first run is not taken again if it lasted this many budgets, and at least RETAKE_MS. */
#define RETAKE_BUDGETS 5
#define RETAKE_MS 2000

typedef struct {
    GxExecutor *executor;
    const GxPoint *point;
    guint64 repeats; /* the runs that the point itself asks for */
    guint64 batch;   /* on the CPU: how many times one sample does those runs */
    gboolean warm_cache;
    GxCopy direction; /* of the copy that is being timed */
    double cost_ms;   /* the shortest of the samples on the host's clock */
} Sampler;

static gboolean sample_on_host(Sampler *sampler, GxSample *sample, GError **error)
{
    if (!gx_executor_reset(sampler->executor, error) ||
        !gx_executor_run(sampler->executor, sampler->batch * sampler->repeats, sample, error))
        return FALSE;
    double batch = (double)sampler->batch;
    *sample = (GxSample){.ms = sample->ms / batch,
                         .removed_ms = sample->removed_ms / batch,
                         .delay_ms = sample->delay_ms / batch,
                         .cost_ms = sample->cost_ms / batch,
                         .extra_calls = batch - 1};
    sampler->cost_ms = MIN(sampler->cost_ms, sample->cost_ms);
    return TRUE;
}

/* The batch size is adjusted at every sample, since all the earlier samples may have been
 * delayed. */
static gboolean sample_cpu(gpointer data, GxSample *sample, GError **error)
{
    Sampler *sampler = data;
    for (;;) {
        if (!sample_on_host(sampler, sample, error))
            return FALSE;
        double ms = MAX(sample->ms, 1e-6);
        if (ms * (double)sampler->batch >= SHORTEST_CPU_SAMPLE_MS / 2 ||
            gx_arrays_need_reset(sampler->executor->arrays))
            break;
        sampler->batch = (guint64)ceil(SHORTEST_CPU_SAMPLE_MS / ms);
    }
    /* Spreading the threads returns at a moment when every thread has a CPU, which gives the next
     * sample its best chance. */
    if (!gx_sample_is_usable(sample) && !gx_loaded_variant_calls_library(sampler->executor->loaded))
        gx_cpu_spread_threads();
    return TRUE;
}

static gboolean queue_repeats(gpointer data, GError **error)
{
    const Sampler *sampler = data;
    return gx_executor_queue(sampler->executor, sampler->repeats, error);
}

static gboolean sample_gpu(gpointer data, GxSample *sample, GError **error)
{
    Sampler *sampler = data;
    GxExecutor *executor = sampler->executor;
    if (!gx_executor_reset(executor, error))
        return FALSE;
    /* Managed pages start on the host, as in a program that has just filled them. */
    if (sampler->point->memory == GX_MEMORY_MANAGED)
        gx_arrays_touch(executor->arrays, FALSE);
    if (sampler->point->variant->uploads || sampler->point->variant->downloads)
        return sample_on_host(sampler, sample, error);

    gx_executor_set_timeout(executor, sampler->repeats);
    gboolean timed = executor->backend->time(executor->backend, queue_repeats, data,
                                             !sampler->warm_cache, &sample->ms, error);
    gx_executor_set_timeout(executor, 0);
    return timed;
}

static gboolean sample_copy(gpointer data, GxSample *sample, GError **error)
{
    const Sampler *sampler = data;
    GxHostTimer timer = gx_host_timer_start(GX_WORK_DEVICE);
    gboolean copied = gx_arrays_copy(sampler->executor->arrays, sampler->direction, error);
    *sample = gx_host_timer_stop(&timer, 0);
    return copied;
}

/* A managed output comes back page by page, as the CPU reads it. */
static gboolean sample_migration(gpointer data, GxSample *sample, GError **error)
{
    GxExecutor *executor = ((Sampler *)data)->executor;
    if (!gx_executor_run_again(executor, sample, error))
        return FALSE;
    GxHostTimer timer = gx_host_timer_start(GX_WORK_DEVICE);
    gx_arrays_touch(executor->arrays, TRUE);
    *sample = gx_host_timer_stop(&timer, 0);
    return TRUE;
}

/* Every variant copies the same arrays, so the variants share one measurement. */
static gboolean time_copies(Sampler *sampler, GxResult *result, GError **error)
{
    GxExecutor *executor = sampler->executor;
    const GxPoint *point = sampler->point;
    gboolean shared = gx_point_shares_memory(point);
    if (gx_point_includes_copies(point) && !(shared && point->memory == GX_MEMORY_MANAGED)) {
        result->upload_ms = result->download_ms = 0;
        return TRUE;
    }

    if (isnan(executor->upload_ms) || isnan(executor->download_ms)) {
        double budget_ms = COPY_SHARE * 1000 * executor->settings.budget_s;
        gboolean uploads = !shared && gx_arrays_need_copy(executor->arrays, GX_COPY_UPLOAD),
                 downloads = shared || gx_arrays_need_copy(executor->arrays, GX_COPY_DOWNLOAD);
        GxTiming up = {0}, down = {0};
        sampler->direction = GX_COPY_UPLOAD;
        if (uploads && !gx_sample_until_steady(sample_copy, sampler, budget_ms, &up, error))
            return FALSE;
        sampler->direction = GX_COPY_DOWNLOAD;
        if (downloads && !gx_sample_until_steady(shared ? sample_migration : sample_copy, sampler,
                                                 budget_ms, &down, error))
            return FALSE;
        executor->upload_ms = up.median;
        executor->download_ms = down.median;
    }
    result->upload_ms = executor->upload_ms;
    result->download_ms = executor->download_ms;
    result->busy |= isnan(result->upload_ms) || isnan(result->download_ms);
    return TRUE;
}

/* The clock is read as soon as the launch has been queued. The GPU is waited for only afterwards,
 * so that every sample finds it idle. */
static gboolean sample_without_waiting(gpointer data, GxSample *sample, GError **error)
{
    const Sampler *sampler = data;
    GxExecutor *executor = sampler->executor;
    GxBackend *backend = executor->backend;
    if (!gx_executor_reset(executor, error) || !backend->finish(backend, error))
        return FALSE;
    gx_executor_set_timeout(executor, sampler->repeats);
    GxHostTimer timer = gx_host_timer_start(GX_WORK_DEVICE);
    gboolean queued = gx_executor_queue(executor, sampler->repeats, error);
    *sample = gx_host_timer_stop(&timer, 0);
    gboolean ran = queued && backend->finish(backend, error);
    gx_executor_set_timeout(executor, 0);
    return ran;
}

/* Measures two common timing mistakes, if the job asks: not waiting for the GPU, and a warm
 * cache. */
static gboolean time_traps(Sampler sampler, GxResult *result, GError **error)
{
    if (!sampler.executor->job->traps || gx_point_includes_copies(sampler.point))
        return TRUE;
    double budget_ms = TRAP_SHARE * 1000 * sampler.executor->settings.budget_s;
    GxTiming unsynchronised, warm;
    sampler.warm_cache = TRUE;
    if (!gx_sample_until_steady(sample_without_waiting, &sampler, budget_ms, &unsynchronised,
                                error) ||
        !gx_sample_until_steady(sample_gpu, &sampler, budget_ms, &warm, error))
        return FALSE;
    result->unsynchronised_ms = unsynchronised.median;
    result->warm_ms = warm.median;
    result->busy |= unsynchronised.samples == 0 || isnan(result->first_ms);
    return TRUE;
}

static gboolean time_computing(Sampler *sampler, const GxSample *first, double cost_ms,
                               GxTiming *timing, GError **error)
{
    gboolean on_cpu = sampler->point->processor == GX_PROCESSOR_CPU;
    double budget_ms = 1000 * sampler->executor->settings.budget_s, first_ms = first->ms;

    /* A long first run on the CPU was hardly slowed by being first, and serves as the sample. */
    if (on_cpu && sampler->repeats == 1 && first_ms > MAX(budget_ms / 2, 100)) {
        if (gx_sample_is_usable(first))
            *timing = gx_timing_of(&first_ms, 1);
        if (timing->samples > 0 || first_ms > MAX(RETAKE_BUDGETS * budget_ms, RETAKE_MS))
            return TRUE;
    }

    if (on_cpu && gx_loaded_variant_calls_library(sampler->executor->loaded))
        gx_cpu_end_threads();
    else if (on_cpu)
        gx_cpu_spread_threads();

    GxSampleFunc take_sample = on_cpu ? sample_cpu : sample_gpu;
    double warm_at = gx_now_ms() + MIN(WARM_UP_MS, WARM_UP_SHARE * budget_ms);
    for (gboolean warm = cost_ms > budget_ms / 10; !warm; warm = gx_now_ms() >= warm_at)
        if (!take_sample(sampler, &(GxSample){0}, error))
            return FALSE;
    return gx_sample_until_steady(take_sample, sampler, budget_ms, timing, error);
}

gboolean gx_time_point(GxExecutor *executor, GxResult *result, const GxSample *first,
                       double *cost_ms, GError **error)
{
    Sampler sampler = {.executor = executor,
                       .point = &result->point,
                       .repeats = gx_point_repeats(&result->point),
                       .batch = 1,
                       .warm_cache = executor->job->warm_cache,
                       .cost_ms = *cost_ms};
    double start_ms = gx_now_ms(), waited_ms = gx_main_thread_waited_ms();
    if (!time_computing(&sampler, first, *cost_ms, &result->compute_ms, error))
        return FALSE;
    /* A short first call is a single cold sample, which a busy computer slows even if it did not
     * wait for a CPU. So it is dropped if the sampling after it was delayed. */
    GxSample sampling = {.ms = gx_now_ms() - start_ms,
                         .delay_ms = gx_main_thread_waited_ms() - waited_ms};
    if (result->point.processor == GX_PROCESSOR_CPU && result->first_ms < SHORT_FIRST_CALL_MS &&
        !gx_sample_is_usable(&sampling))
        result->first_ms = NAN;
    result->busy = result->compute_ms.samples == 0;
    *cost_ms = result->busy ? sampler.cost_ms : result->compute_ms.median;

    if (result->point.processor == GX_PROCESSOR_GPU &&
        !(time_traps(sampler, result, error) && time_copies(&sampler, result, error) &&
          gx_loaded_variant_timeline(executor->loaded, result, error)))
        return FALSE;
    if (result->busy && gx_result_is_right(result))
        gx_result_extend_message(
            result,
            result->compute_ms.samples == 0
                ? _("The computer was too busy to time it. Close other programs, and run "
                    "it again.")
                : _("The computer was too busy to measure the times on the CPU’s clock, such "
                    "as those of the copies. Close other programs, and run it again."));
    return TRUE;
}
