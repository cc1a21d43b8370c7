#include "worker/bench.h"

#include "backend/cpu.h"
#include "worker/arrays.h"
#include "worker/measure.h"
#include "worker/task.h"
#include "worker/verdict.h"

#include <omp.h>
#include <sys/time.h>

/* A CPU sample repeats a short call until it lasts this long, well above the clock's grain. */
#define SHORTEST_CPU_SAMPLE_MS 0.05
/* Caches, threads and clocks get this long to settle, or less out of a small budget. */
#define WARM_UP_MS 10
#define WARM_UP_SHARE 0.02
#define COPY_SHARE 0.25
#define SHORT_EMULATION_MS 30
/* A curve is checked and sent in at most this many parts, of at least so many elements. */
#define CURVE_PARTS 64
#define CURVE_PART_ELEMENTS 65536
/* OpenBLAS's threads spin for 2^26 cycles after a call, and would slow the next point. */
#define OPENBLAS_SPIN_US 30000

struct GxBench {
    GxBackend *backend;
    GxJob *job;
    GxSettings settings;
    GxBenchListener listener;

    GHashTable *tasks; /* the compiled image, or else the variant and type → GxTask */
    GxArrays *arrays;
    double upload_ms, download_ms; /* for these arrays; NAN until measured */

    GxTask *task; /* the one being timed */
    guint64 repeats;
};

GxBench *gx_bench_new(GxBackend *backend, GxJob *job, const GxSettings *settings,
                      const GxBenchListener *listener)
{
    GxBench *bench = g_new0(GxBench, 1);
    bench->backend = backend;
    bench->job = gx_job_ref(job);
    bench->settings = *settings;
    bench->listener = *listener;
    bench->tasks = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                         (GDestroyNotify)gx_task_free);
    return bench;
}

void gx_bench_release(GxBench *bench)
{
    g_clear_pointer(&bench->arrays, gx_arrays_free);
}

void gx_bench_free(GxBench *bench)
{
    gx_bench_release(bench);
    g_hash_table_unref(bench->tasks);
    gx_job_unref(bench->job);
    g_free(bench);
}

/* SIGALRM ends this process, and the runner takes that to mean a timeout. */
static void set_alarm(double seconds)
{
    double microseconds = ceil(seconds * 1e6);
    struct itimerval timer = {
        .it_value = {(time_t)(microseconds / 1e6), (suseconds_t)fmod(microseconds, 1e6)}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

static gboolean find_task(GxBench *bench, const GxPoint *point, GBytes *image, GError **error)
{
    gconstpointer identity[] = {point->variant, &gx_types[point->type]};
    g_autoptr(GBytes) key = image ? g_bytes_ref(image) : g_bytes_new(identity, sizeof identity);
    bench->task = g_hash_table_lookup(bench->tasks, key);
    if (bench->task)
        return TRUE;
    bench->task = gx_task_new(bench->backend, point, image, error);
    if (bench->task)
        g_hash_table_insert(bench->tasks, g_steal_pointer(&key), bench->task);
    return bench->task != NULL;
}

static gboolean bind_arrays(GxBench *bench, const GxPoint *point, GError **error)
{
    if (!bench->arrays || !gx_arrays_serve(bench->arrays, point)) {
        gx_bench_release(bench);
        bench->arrays =
            gx_arrays_new(bench->backend, point, bench->job, bench->settings.seed, error);
        bench->upload_ms = bench->download_ms = NAN;
    }
    GxCall call;
    if (!bench->arrays || !gx_arrays_prepare(bench->arrays, point, &call, error))
        return FALSE;
    gx_task_bind(bench->task, &call);
    return TRUE;
}

/* One application from start to finish, on the host's clock. */
static gboolean apply(GxBench *bench, double *ms, GError **error)
{
    set_alarm(bench->settings.timeout_s);
    double start = gx_now_ms();
    gboolean ran = gx_task_run(bench->task, error) && bench->backend->finish(bench->backend, error);
    *ms = gx_now_ms() - start;
    set_alarm(0);
    return ran;
}

/* Beside the whole tally, this takes the error among the columns that the chart's frame is fitted
 * to. Next to a pole the values are so large that any error elsewhere would look small. */
static void check_curve(GxBench *bench, const GxCall *call, GxTally *tally, GxTally *framed)
{
    const GxHostOperation *host = gx_host_operation(call->point->operation);
    const void *output = call->arrays[gx_operation_output(call->point->operation)];
    g_autofree GxCurve *curve = gx_point_new_curve(call->point);
    g_autofree GxTally *tallies = g_new0(GxTally, curve->n_columns);
    guint parts = CLAMP(curve->n_elements / CURVE_PART_ELEMENTS, 1, CURVE_PARTS);

    for (guint part = 1; part <= parts; part++) {
        guint first = curve->n_filled, end = part * curve->n_columns / parts;
#pragma omp parallel for schedule(dynamic)
        for (guint column = first; column < end; column++) {
            gx_curve_reduce(curve, column, call->point->type, output);
            /* Neighbouring tallies share cache lines, so each is counted apart and stored once. */
            GxTally own = {0};
            host->check(call, gx_curve_column_start(curve, column),
                        gx_curve_column_start(curve, column + 1), &own);
            tallies[column] = own;
        }
        if (host->mark_poles)
            host->mark_poles(call, curve, first, end);
        curve->n_filled = end;
        bench->listener.curve(curve, first, bench->listener.data);
    }

    g_autofree gboolean *is_framed = gx_curve_framed_columns(curve);
    for (guint column = 0; column < curve->n_columns; column++) {
        gx_tally_merge(tally, &tallies[column]);
        if (is_framed[column])
            gx_tally_merge(framed, &tallies[column]);
    }
}

static void check(GxBench *bench, GxResult *result)
{
    const GxPoint *point = &result->point;
    GxCall call = gx_arrays_on_host(bench->arrays, point);
    bench->listener.arrays(point, call.arrays, bench->listener.data);

    GxTally tally = {0}, framed = {0};
    GxShape output = gx_point_array_shape(point, gx_operation_output(point->operation));
    if (point->operation->curve.from)
        check_curve(bench, &call, &tally, &framed);
    else
        gx_host_operation(point->operation)
            ->check(&call, 0, (guint64)gx_shape_volume(&output), &tally);
    gx_verdict_reach(result, bench->arrays, &tally,
                     point->operation->curve.from ? &framed : &tally);
}

static gboolean sample_cpu(gpointer data, double *ms, GError **error)
{
    GxBench *bench = data;
    set_alarm(bench->settings.timeout_s * (double)bench->repeats);
    double start = gx_now_ms();
    for (guint64 i = 0; i < bench->repeats; i++)
        gx_task_run(bench->task, NULL);
    *ms = (gx_now_ms() - start) / (double)bench->repeats;
    set_alarm(0);
    return TRUE;
}

static gboolean sample_gpu(gpointer data, double *ms, GError **error)
{
    GxBench *bench = data;
    set_alarm(bench->settings.timeout_s);
    gboolean timed = bench->backend->time(bench->backend, gx_task_run, bench->task,
                                          !bench->job->warm_cache, ms, error);
    set_alarm(0);
    return timed;
}

static gboolean sample_copy(GxBench *bench, GxCopy direction, double *ms, GError **error)
{
    double start = gx_now_ms();
    gboolean copied = gx_arrays_copy(bench->arrays, direction, error);
    *ms = gx_now_ms() - start;
    return copied;
}

static gboolean sample_upload(gpointer bench, double *ms, GError **error)
{
    return sample_copy(bench, GX_COPY_UPLOAD, ms, error);
}

static gboolean sample_download(gpointer bench, double *ms, GError **error)
{
    return sample_copy(bench, GX_COPY_DOWNLOAD, ms, error);
}

/* Every variant moves the same arrays, so they share one measurement. */
static gboolean time_copies(GxBench *bench, GxResult *result, GError **error)
{
    if (isnan(bench->upload_ms)) {
        double budget_ms = COPY_SHARE * 1000 * bench->settings.budget_s;
        gboolean has_inputs = gx_operation_output(result->point.operation) > 0;
        GxTiming up = {0}, down = {0};
        if ((has_inputs && !gx_measure(sample_upload, bench, budget_ms, &up, error)) ||
            !gx_measure(sample_download, bench, budget_ms, &down, error))
            return FALSE;
        bench->upload_ms = up.median;
        bench->download_ms = down.median;
    }
    result->upload_ms = bench->upload_ms;
    result->download_ms = bench->download_ms;
    return TRUE;
}

static gboolean time_point(GxBench *bench, GxResult *result, double first_run_ms, GError **error)
{
    gboolean on_cpu = result->point.processor == GX_PROCESSOR_CPU;
    GxSampleFunc sample = on_cpu ? sample_cpu : sample_gpu;
    double budget_ms = 1000 * bench->settings.budget_s;

    /* A long first run on the CPU was hardly slowed by being first, and serves as the sample. */
    if (on_cpu && first_run_ms > MAX(budget_ms / 2, 100)) {
        result->compute_ms = gx_timing_of(&first_run_ms, 1);
        return TRUE;
    }

    /* The check's OpenMP threads are still spinning, on the cores that OpenBLAS's own need. */
    if (on_cpu && result->library)
        omp_pause_resource_all(omp_pause_hard);
    else if (on_cpu)
        gx_cpu_spread_threads();
    bench->repeats = 1;
    double warm_at = gx_now_ms() + MIN(WARM_UP_MS, WARM_UP_SHARE * budget_ms), ms = 0;
    for (gboolean warm = first_run_ms > budget_ms / 10; !warm; warm = gx_now_ms() >= warm_at) {
        if (!sample(bench, &ms, error))
            return FALSE;
        bench->repeats = (guint64)ceil(SHORTEST_CPU_SAMPLE_MS / MAX(ms, 1e-6));
    }
    return gx_measure(sample, bench, budget_ms, &result->compute_ms, error) &&
           (on_cpu || time_copies(bench, result, error));
}

/* A short first run on the emulator is mostly the making of threads and stacks. */
static gboolean refine_cost(GxBench *bench, double *cost_ms, GError **error)
{
    double again = *cost_ms;
    if (again > 1 && again < SHORT_EMULATION_MS && !apply(bench, &again, error))
        return FALSE;
    *cost_ms = MIN(*cost_ms, again);
    return TRUE;
}

GxResult *gx_bench_run(GxBench *bench, const GxPoint *point, GBytes *image, double *cost_ms,
                       GError **error)
{
    g_autoptr(GxResult) result = gx_result_new(point);
    double start = gx_now_ms();
    if (!find_task(bench, point, image, error))
        return NULL;
    double load_ms = gx_now_ms() - start;

    if (!bind_arrays(bench, &result->point, error) || !apply(bench, cost_ms, error) ||
        !gx_arrays_collect(bench->arrays, point, error))
        return NULL;
    result->library = g_strdup(gx_task_library(bench->task));
    check(bench, result);
    if (point->processor == GX_PROCESSOR_EMULATOR)
        return refine_cost(bench, cost_ms, error) ? g_steal_pointer(&result) : NULL;

    result->first_ms = load_ms + *cost_ms;
    if (!time_point(bench, result, *cost_ms, error))
        return NULL;
    *cost_ms = result->compute_ms.median;
    if (result->library && point->processor == GX_PROCESSOR_CPU)
        g_usleep(OPENBLAS_SPIN_US);
    return g_steal_pointer(&result);
}
