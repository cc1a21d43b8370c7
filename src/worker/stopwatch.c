#include "worker/stopwatch.h"

#include "backend/cpu.h"
#include "core/own.h"
#include "worker/measure.h"

#include <omp.h>
#include <sys/time.h>

/* A CPU sample repeats a short call until it lasts this long, well above the clock's grain. */
#define SHORTEST_CPU_SAMPLE_MS 0.05
/* Caches, threads and clocks get this long to settle, or less out of a small budget. */
#define WARM_UP_MS 10
#define WARM_UP_SHARE 0.02
#define COPY_SHARE 0.25
#define TRAP_SHARE 0.5

typedef struct {
    GxStopwatch *stopwatch;
    const GxPoint *point;
    guint64 repeats; /* the point's own */
    guint64 batch;   /* of those runs of repeats in one sample, on the CPU */
    gboolean warm_cache;
} Sampler;

/* SIGALRM ends this process, and the runner takes that to mean a timeout. */
void gx_stopwatch_set_alarm(const GxStopwatch *stopwatch, guint64 applications)
{
    double seconds = stopwatch->settings.timeout_s;
    if (seconds == 0 && stopwatch->point->variant->is_own)
        seconds = GX_OWN_TIMEOUT_S;
    double microseconds = ceil(seconds * (double)applications * 1e6);
    struct itimerval timer = {
        .it_value = {(time_t)(microseconds / 1e6), (suseconds_t)fmod(microseconds, 1e6)}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

static gboolean queue(const GxStopwatch *stopwatch, guint64 applications, GError **error)
{
    for (guint64 i = 0; i < applications; i++)
        if (!gx_task_run(stopwatch->task, error))
            return FALSE;
    return TRUE;
}

static gboolean time_on_host(const GxStopwatch *stopwatch, guint64 applications, double *ms,
                             GError **error)
{
    gx_stopwatch_set_alarm(stopwatch, applications);
    double start = gx_now_ms();
    gboolean ran = queue(stopwatch, applications, error) &&
                   stopwatch->backend->finish(stopwatch->backend, error);
    *ms = gx_now_ms() - start;
    gx_stopwatch_set_alarm(stopwatch, 0);
    return ran;
}

gboolean gx_stopwatch_apply(GxStopwatch *stopwatch, double *ms, GError **error)
{
    return time_on_host(stopwatch, 1, ms, error);
}

static gboolean rewind_all(GxStopwatch *stopwatch, GError **error)
{
    return gx_arrays_rewind(stopwatch->arrays, stopwatch->point, error) &&
           gx_task_rewind(stopwatch->task, error);
}

gboolean gx_stopwatch_apply_again(GxStopwatch *stopwatch, double *ms, GError **error)
{
    return rewind_all(stopwatch, error) && gx_stopwatch_apply(stopwatch, ms, error);
}

static gboolean sample_on_host(gpointer data, double *ms, GError **error)
{
    const Sampler *sampler = data;
    gboolean ran = rewind_all(sampler->stopwatch, error) &&
                   time_on_host(sampler->stopwatch, sampler->batch * sampler->repeats, ms, error);
    *ms /= (double)sampler->batch;
    return ran;
}

static gboolean queue_repeats(gpointer data, GError **error)
{
    const Sampler *sampler = data;
    return queue(sampler->stopwatch, sampler->repeats, error);
}

static gboolean sample_gpu(gpointer data, double *ms, GError **error)
{
    const Sampler *sampler = data;
    GxStopwatch *stopwatch = sampler->stopwatch;
    if (!rewind_all(stopwatch, error))
        return FALSE;
    /* Managed pages start where a program that has just filled them would have them. */
    if (sampler->point->memory == GX_MEMORY_MANAGED)
        gx_arrays_touch(stopwatch->arrays, FALSE);
    if (sampler->point->variant->uploads || sampler->point->variant->downloads)
        return sample_on_host(data, ms, error);

    gx_stopwatch_set_alarm(stopwatch, sampler->repeats);
    gboolean timed = stopwatch->backend->time(stopwatch->backend, queue_repeats, data,
                                              !sampler->warm_cache, ms, error);
    gx_stopwatch_set_alarm(stopwatch, 0);
    return timed;
}

static gboolean sample_copy(const Sampler *sampler, GxCopy direction, double *ms, GError **error)
{
    double start = gx_now_ms();
    gboolean copied = gx_arrays_copy(sampler->stopwatch->arrays, direction, error);
    *ms = gx_now_ms() - start;
    return copied;
}

static gboolean sample_upload(gpointer sampler, double *ms, GError **error)
{
    return sample_copy(sampler, GX_COPY_UPLOAD, ms, error);
}

static gboolean sample_download(gpointer sampler, double *ms, GError **error)
{
    return sample_copy(sampler, GX_COPY_DOWNLOAD, ms, error);
}

/* A managed output comes back page by page, as the CPU reads it. */
static gboolean sample_return(gpointer data, double *ms, GError **error)
{
    GxStopwatch *stopwatch = ((Sampler *)data)->stopwatch;
    if (!gx_stopwatch_apply_again(stopwatch, ms, error))
        return FALSE;
    double start = gx_now_ms();
    gx_arrays_touch(stopwatch->arrays, TRUE);
    *ms = gx_now_ms() - start;
    return TRUE;
}

/* Every variant moves the same arrays, so they share one measurement. */
static gboolean time_copies(Sampler *sampler, GxResult *result, GError **error)
{
    GxStopwatch *stopwatch = sampler->stopwatch;
    const GxPoint *point = sampler->point;
    gboolean shared = gx_point_shares_memory(point);
    if (gx_point_includes_copies(point) && !(shared && point->memory == GX_MEMORY_MANAGED)) {
        result->upload_ms = result->download_ms = 0;
        return TRUE;
    }

    if (isnan(stopwatch->upload_ms)) {
        double budget_ms = COPY_SHARE * 1000 * stopwatch->settings.budget_s;
        gboolean uploads = !shared && gx_arrays_are_copied(stopwatch->arrays, GX_COPY_UPLOAD),
                 downloads = shared || gx_arrays_are_copied(stopwatch->arrays, GX_COPY_DOWNLOAD);
        GxTiming up = {0}, down = {0};
        if ((uploads && !gx_measure(sample_upload, sampler, budget_ms, &up, error)) ||
            (downloads && !gx_measure(shared ? sample_return : sample_download, sampler, budget_ms,
                                      &down, error)))
            return FALSE;
        stopwatch->upload_ms = up.median;
        stopwatch->download_ms = down.median;
    }
    result->upload_ms = stopwatch->upload_ms;
    result->download_ms = stopwatch->download_ms;
    return TRUE;
}

/* The clock is read as soon as the launch has been queued. The GPU is waited for only afterwards,
 * so that every sample finds it idle. */
static gboolean sample_without_waiting(gpointer data, double *ms, GError **error)
{
    const Sampler *sampler = data;
    GxStopwatch *stopwatch = sampler->stopwatch;
    GxBackend *backend = stopwatch->backend;
    if (!rewind_all(stopwatch, error) || !backend->finish(backend, error))
        return FALSE;
    gx_stopwatch_set_alarm(stopwatch, sampler->repeats);
    double start = gx_now_ms();
    gboolean queued = queue(stopwatch, sampler->repeats, error);
    *ms = gx_now_ms() - start;
    gboolean ran = queued && backend->finish(backend, error);
    gx_stopwatch_set_alarm(stopwatch, 0);
    return ran;
}

static gboolean time_traps(Sampler sampler, GxResult *result, GError **error)
{
    if (!sampler.stopwatch->traps || gx_point_includes_copies(sampler.point))
        return TRUE;
    double budget_ms = TRAP_SHARE * 1000 * sampler.stopwatch->settings.budget_s;
    GxTiming hasty, warm;
    sampler.warm_cache = TRUE;
    if (!gx_measure(sample_without_waiting, &sampler, budget_ms, &hasty, error) ||
        !gx_measure(sample_gpu, &sampler, budget_ms, &warm, error))
        return FALSE;
    result->unsynchronised_ms = hasty.median;
    result->warm_ms = warm.median;
    return TRUE;
}

gboolean gx_stopwatch_time(GxStopwatch *stopwatch, GxResult *result, double first_run_ms,
                           GError **error)
{
    Sampler sampler = {stopwatch, &result->point, gx_point_repeats(&result->point), 1,
                       stopwatch->warm_cache};
    gboolean on_cpu = result->point.processor == GX_PROCESSOR_CPU;
    GxSampleFunc sample = on_cpu ? sample_on_host : sample_gpu;
    double budget_ms = 1000 * stopwatch->settings.budget_s;

    /* A long first run on the CPU was hardly slowed by being first, and serves as the sample. */
    if (on_cpu && sampler.repeats == 1 && first_run_ms > MAX(budget_ms / 2, 100)) {
        result->compute_ms = gx_timing_of(&first_run_ms, 1);
        return TRUE;
    }

    /* The check's OpenMP threads are still spinning, on the cores that a library's own need. */
    if (on_cpu && result->library)
        omp_pause_resource_all(omp_pause_hard);
    else if (on_cpu)
        gx_cpu_spread_threads();

    double warm_at = gx_now_ms() + MIN(WARM_UP_MS, WARM_UP_SHARE * budget_ms), ms = 0;
    for (gboolean warm = first_run_ms > budget_ms / 10; !warm; warm = gx_now_ms() >= warm_at) {
        if (!sample(&sampler, &ms, error))
            return FALSE;
        sampler.batch = on_cpu && !gx_arrays_need_rewinding(stopwatch->arrays)
                            ? (guint64)ceil(SHORTEST_CPU_SAMPLE_MS / MAX(ms, 1e-6))
                            : 1;
    }
    return gx_measure(sample, &sampler, budget_ms, &result->compute_ms, error) &&
           (on_cpu || (time_traps(sampler, result, error) && time_copies(&sampler, result, error) &&
                       gx_task_trace(stopwatch->task, result, error)));
}
