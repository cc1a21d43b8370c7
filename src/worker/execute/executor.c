#include "worker/execute/executor.h"

#include "common/user-code/user-code.h"
#include "engine/host/cpu-info.h"
#include "worker/clock/timeout.h"

#include <omp.h>

/* More than any core does in a millisecond, in the units of gx_point_work(). */
#define MOST_WORK_PER_CORE_MS 2e8

gboolean gx_executor_load(GxExecutor *executor, GxCompiledCode *code, GError **error)
{
    /* Only a GPU has times. It runs no constructors, and its driver may take long to compile. */
    gboolean runs_constructors = executor->point->variant->is_user_code && !executor->backend->time;
    gx_executor_set_timeout(executor, runs_constructors ? 1 : 0);
    executor->loaded = gx_loaded_variant_new(executor->backend, executor->point, code, error);
    gx_executor_set_timeout(executor, 0);
    return executor->loaded != NULL;
}

gboolean gx_executor_allocate(GxExecutor *executor, const GxPoint *point, GError **error)
{
    executor->arrays =
        gx_arrays_new(executor->backend, point, executor->job, executor->settings.seed, error);
    executor->upload_ms = executor->download_ms = NAN;
    return executor->arrays != NULL;
}

void gx_executor_clear(GxExecutor *executor)
{
    g_clear_pointer(&executor->loaded, gx_loaded_variant_free);
    g_clear_pointer(&executor->arrays, gx_arrays_free);
}

gboolean gx_executor_bind(GxExecutor *executor, const GxInvocation *call, GxSample *ready,
                          GError **error)
{
    /* Only a library on the CPU may use other threads here, to plan its work. */
    gboolean is_cpu_library = call->point->processor == GX_PROCESSOR_CPU &&
                              gx_loaded_variant_calls_library(executor->loaded);
    if (is_cpu_library)
        gx_cpu_end_threads();
    GxHostTimer timer = gx_host_timer_start(is_cpu_library ? GX_WORK_PARALLEL : GX_WORK_SERIAL);
    gboolean is_bound = gx_loaded_variant_bind(executor->loaded, call, error);
    *ready = gx_sample_sum(*ready, gx_host_timer_stop(&timer, 1));
    return is_bound;
}

void gx_executor_set_timeout(const GxExecutor *executor, guint64 runs)
{
    double seconds = executor->settings.timeout_s;
    if (seconds == 0 && executor->point->variant->is_user_code)
        seconds = GX_USER_CODE_TIMEOUT_S;
    gx_timeout_set(seconds * (double)runs);
}

gboolean gx_executor_queue(const GxExecutor *executor, guint64 runs, GError **error)
{
    for (guint64 i = 0; i < runs; i++)
        if (!gx_loaded_variant_run(executor->loaded, error))
            return FALSE;
    return TRUE;
}

static GxWorkKind kind_of_work(const GxPoint *point)
{
    if (point->processor == GX_PROCESSOR_GPU)
        return GX_WORK_DEVICE;
    gboolean is_serial =
        gx_point_runs_like(point, GX_SERIAL_VARIANT) || point->variant->chained_loads;
    return point->processor == GX_PROCESSOR_CPU && is_serial ? GX_WORK_SERIAL : GX_WORK_PARALLEL;
}

gboolean gx_executor_run(const GxExecutor *executor, guint64 runs, GxSample *sample, GError **error)
{
    const GxPoint *point = executor->point;
    double barriers = (double)runs * gx_point_role(point, GX_ROLE_STEPS, 1);
    gx_executor_set_timeout(executor, runs);
    GxHostTimer timer = gx_host_timer_start(kind_of_work(point));
    gboolean ran = gx_executor_queue(executor, runs, error) &&
                   executor->backend->finish(executor->backend, error);
    *sample = gx_host_timer_stop(&timer, barriers);
    gx_executor_set_timeout(executor, 0);

    /* Waits can hide a short run altogether, and a cost of 0 would predict 0 for every size. */
    if (timer.kind == GX_WORK_PARALLEL && !gx_sample_is_usable(sample)) {
        double work = gx_point_work(point) / (double)gx_point_repeats(point) * (double)runs;
        double least_ms = work / MOST_WORK_PER_CORE_MS / omp_get_max_threads();
        sample->cost_ms = CLAMP(least_ms, sample->cost_ms, sample->ms);
    }
    return ran;
}

gboolean gx_executor_run_untimed(const GxExecutor *executor, GError **error)
{
    gx_executor_set_timeout(executor, 1);
    gboolean ran = gx_executor_queue(executor, 1, error) &&
                   executor->backend->finish(executor->backend, error);
    gx_executor_set_timeout(executor, 0);
    return ran;
}

gboolean gx_executor_reset(const GxExecutor *executor, GError **error)
{
    return gx_arrays_reset(executor->arrays, executor->point, error) &&
           gx_loaded_variant_reset(executor->loaded, error);
}

gboolean gx_executor_run_again(const GxExecutor *executor, GxSample *sample, GError **error)
{
    return gx_executor_reset(executor, error) && gx_executor_run(executor, 1, sample, error);
}

gboolean gx_executor_download(const GxExecutor *executor, GError **error)
{
    return gx_arrays_download(executor->arrays, executor->point, error) &&
           gx_loaded_variant_download(executor->loaded, error);
}
