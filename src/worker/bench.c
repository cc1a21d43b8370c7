#include "worker/bench.h"

#include "core/launch.h"
#include "worker/autopsy.h"
#include "worker/console.h"
#include "worker/gallery.h"
#include "worker/reduce.h"
#include "worker/retest.h"
#include "worker/stopwatch.h"
#include "worker/verdict.h"
#include "worker/witness.h"

#define SHORT_RUN_MS 30
/* A curve is checked and sent in at most CURVE_PARTS parts, each of at least
 * CURVE_PART_ELEMENTS. */
#define CURVE_PARTS 64
#define CURVE_PART_ELEMENTS 65536
/* OpenBLAS's threads spin for 2^26 cycles after a call, and would slow the next point. */
#define OPENBLAS_SPIN_US 30000

struct GxBench {
    GxJob *job;
    GxBenchListener listener;
    GHashTable *tasks; /* the compiled image, or else the variant and type → GxTask */
    GxGallery *gallery;
    /* The last point's code, or its retest, may have written to them. */
    gboolean has_changed_inputs;
    double timeout_s;         /* the job's, which a request may shorten */
    const GxMessage *request; /* of the point that is running */
    GxStopwatch watch;        /* holds the arrays, and the variant that is running */
};

GxBench *gx_bench_new(GxBackend *backend, GxJob *job, const GxSettings *settings,
                      const GxBenchListener *listener)
{
    GxBench *bench = g_new0(GxBench, 1);
    bench->job = gx_job_ref(job);
    bench->watch = (GxStopwatch){backend, *settings, job->warm_cache, job->traps};
    bench->timeout_s = settings->timeout_s;
    bench->listener = *listener;
    bench->gallery = gx_gallery_new();
    bench->tasks = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                         (GDestroyNotify)gx_task_free);
    return bench;
}

void gx_bench_release(GxBench *bench)
{
    g_clear_pointer(&bench->watch.arrays, gx_arrays_free);
}

void gx_bench_free(GxBench *bench)
{
    gx_bench_release(bench);
    g_hash_table_unref(bench->tasks);
    gx_gallery_free(bench->gallery);
    gx_job_unref(bench->job);
    g_free(bench);
}

static gboolean find_task(GxBench *bench, const GxPoint *point, GError **error)
{
    gconstpointer identity[] = {point->variant, &gx_types[point->type]};
    g_autoptr(GxCode) code = gx_code_read(bench->request->body, bench->request->blobs);
    g_autoptr(GBytes) key =
        code ? g_bytes_ref(code->image) : g_bytes_new(identity, sizeof identity);
    bench->watch.task = g_hash_table_lookup(bench->tasks, key);
    if (bench->watch.task)
        return TRUE;
    /* Loading runs the constructors of a user's variables. */
    gx_stopwatch_set_alarm(&bench->watch,
                           point->variant->is_own && point->processor != GX_PROCESSOR_GPU);
    bench->watch.task = gx_task_new(bench->watch.backend, point, g_steal_pointer(&code), error);
    gx_stopwatch_set_alarm(&bench->watch, 0);
    if (bench->watch.task)
        g_hash_table_insert(bench->tasks, g_steal_pointer(&key), bench->watch.task);
    return bench->watch.task != NULL;
}

static gboolean prepare_arrays(GxBench *bench, const GxPoint *point, GxCall *call, GError **error)
{
    GxStopwatch *watch = &bench->watch;
    if (!watch->arrays || !gx_arrays_serve(watch->arrays, point)) {
        gx_bench_release(bench);
        watch->arrays =
            gx_arrays_new(watch->backend, point, bench->job, watch->settings.seed, error);
        watch->upload_ms = watch->download_ms = NAN;
    } else if (bench->has_changed_inputs) {
        gx_arrays_refill(watch->arrays, bench->job, watch->settings.seed);
    }
    return watch->arrays && gx_arrays_prepare(watch->arrays, point, call, error);
}

/* Checks the output column by column, sends the curve as it grows, and returns it. `tally` covers
 * every column, and `framed` only those that the chart's frame is fitted to. Next to a pole the
 * values are so large that any error elsewhere would look small. */
static GxCurve *check_curve(GxBench *bench, const GxCall *call, GxTally *tally, GxTally *framed)
{
    const GxHostOperation *host = gx_host_operation(call->point->operation);
    const void *output = call->arrays[gx_operation_output(call->point->operation)];
    GxCurve *curve = gx_point_new_curve(call->point);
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
    return curve;
}

static void show(GxBench *bench, const GxCall *call, const GxResult *result)
{
    const void *output = call->arrays[gx_operation_output(call->point->operation)];
    g_autoptr(GPtrArray) previews = gx_gallery_take(bench->gallery, result, call->arrays);
    double busy_lanes = gx_result_is_right(result) ? gx_reduce_busy_lanes(call->point, output) : 0;
    if (previews->len > 0 || busy_lanes > 0)
        bench->listener.previews(previews, busy_lanes, bench->listener.data);
}

/* Checks an operation that is made from user code. An array that the code has changed is not shown
 * as an input. */
static void check_own(GxBench *bench, GxCall call, GxResult *result)
{
    GxArrays *arrays = bench->watch.arrays;
    GxTally tally = {0};
    gx_arrays_find_changes(arrays);
    guint array = gx_witness_check(&call, bench->request, &tally);
    if (gx_json_length(bench->request->body, "expected") > 0)
        gx_verdict_reach(result, &call, arrays, array, &tally, &tally);
    else
        gx_verdict_without_reference(result, arrays);
    if (bench->job->compare)
        gx_verdict_on_comparison(result, &tally);
    for (guint i = 0; i < gx_operation_output(result->point.operation); i++)
        call.arrays[i] = gx_arrays_has_changed(arrays, i) ? NULL : call.arrays[i];
    show(bench, &call, result);
}

/* Whether the code is a user's file, or a built-in source that the user has edited. */
static gboolean is_users_code(const GxBench *bench, const GxPoint *point)
{
    return point->variant->is_own ||
           g_hash_table_contains(bench->job->sources, point->variant->name);
}

/* Checks the first run. For a built-in operation, `tally` is set to the comparison with its
 * reference. */
static gboolean check(GxBench *bench, GxResult *result, GxTally *tally, GError **error)
{
    const GxPoint *point = &result->point;
    GxCall call = gx_arrays_on_host(bench->watch.arrays, point);
    call.is_users_code = is_users_code(bench, point);
    GxInputChange change = {0};
    if (call.is_users_code && !point->operation->is_own &&
        !gx_arrays_restore_inputs(bench->watch.arrays, point, bench->job,
                                  bench->watch.settings.seed, &change, error))
        return FALSE;
    bench->listener.arrays(point, call.arrays, bench->listener.data);

    if (point->operation->is_own) {
        check_own(bench, call, result);
        return TRUE;
    }
    GxTally framed = {0};
    guint array = gx_operation_output(point->operation);
    GxShape output = gx_point_array_shape(point, array);
    const GxHostOperation *host = gx_host_operation(point->operation);
    g_autofree GxCurve *curve =
        point->operation->curve.from ? check_curve(bench, &call, tally, &framed) : NULL;
    if (!curve)
        host->check(&call, 0, (guint64)gx_shape_volume(&output), tally);
    gx_verdict_reach(result, &call, bench->watch.arrays, array, tally, curve ? &framed : tally);
    gx_verdict_on_inputs(result, &change);
    if (host->method_error && gx_result_is_right(result))
        result->method_error = host->method_error(&call, curve);
    show(bench, &call, result);
    return TRUE;
}

/* Runs a short point again for a better estimate of its cost. A short first run is mostly loading
 * or, on the emulator, creating threads and stacks. */
static gboolean refine_cost(GxBench *bench, double *cost_ms, GError **error)
{
    GxSample again;
    if (*cost_ms > SHORT_RUN_MS)
        return TRUE;
    if (!gx_stopwatch_sample_again(&bench->watch, &again, error))
        return FALSE;
    *cost_ms = MIN(*cost_ms, again.cost_ms);
    return TRUE;
}

/* Skips a point whose repeats would take too long. The runner cannot predict that from a smaller
 * size, but one run shows it. */
static gboolean skip_long_repeats(GxBench *bench, GxResult *result, double cost_ms)
{
    double budget_ms = 1000 * bench->watch.settings.budget_s;
    if (bench->job->force || cost_ms <= GX_FIRST_SIZE_BUDGETS * budget_ms)
        return FALSE;
    gx_result_skip_for_length(result, cost_ms, budget_ms);
    return TRUE;
}

static gboolean time_point(GxBench *bench, GxResult *result, const GxSample *first, double *cost_ms,
                           GError **error)
{
    GxBackend *backend = bench->watch.backend;
    guint64 repeats = gx_point_repeats(&result->point);
    if (repeats > 1) {
        if (!refine_cost(bench, cost_ms, error))
            return FALSE;
        *cost_ms *= (double)repeats;
        if (skip_long_repeats(bench, result, *cost_ms))
            return TRUE;
    }
    if (!gx_stopwatch_time(&bench->watch, result, first, cost_ms, error))
        return FALSE;

    if (result->point.processor == GX_PROCESSOR_GPU) {
        GxCeilings ceilings = backend->ceilings(backend);
        result->ceiling_gbytes_per_s = ceilings.gbytes_per_s;
        if (!gx_type_is_integer(result->point.type))
            result->ceiling_gflops = ceilings.gflops[result->point.type];
    } else if (result->library) {
        g_usleep(OPENBLAS_SPIN_US);
    }
    return TRUE;
}

/* Returns whether the retest can be left out. The built-in variants are known to add every term and
 * to leave their inputs alone, unless the user has chosen a grid that is too small for them. */
static gboolean is_trusted(const GxBench *bench, const GxPoint *point)
{
    return !is_users_code(bench, point) && (point->block.rank == 0 || point->automatic_grid ||
                                            gx_launch_coverage(point).missed_elements == 0);
}

/* `ready` is the time that compiling and loading took. Binding and the first run are added to it,
 * to give the time of the first call. */
static gboolean run_task(GxBench *bench, GxResult *result, const GxCall *call, GxSample ready,
                         double *cost_ms, GError **error)
{
    const GxPoint *point = &result->point;
    GxSample first;
    if (!gx_stopwatch_bind(&bench->watch, call, &ready, error) ||
        !gx_stopwatch_sample(&bench->watch, &first, error) ||
        !gx_arrays_collect(bench->watch.arrays, point, error) ||
        !gx_task_collect(bench->watch.task, error))
        return FALSE;
    *cost_ms = first.cost_ms;
    gx_console_mute();
    result->library = g_strdup(gx_task_library(bench->watch.task));
    GxTally tally = {0};
    if (!check(bench, result, &tally, error))
        return FALSE;

    if (point->processor != GX_PROCESSOR_EMULATOR) {
        result->first_ms = gx_sample_time_ms(gx_sample_sum(ready, first));
        if (!time_point(bench, result, &first, cost_ms, error))
            return FALSE;
    } else if (*cost_ms > 1 && !refine_cost(bench, cost_ms, error)) {
        return FALSE;
    }
    /* The retest comes last, so that everything that is shown and timed uses the job's own
     * inputs. */
    return is_trusted(bench, point) || !gx_result_is_right(result) ||
           gx_retest(&bench->watch, bench->job, call, &tally, result, error);
}

GxResult *gx_bench_run(GxBench *bench, const GxPoint *point, const GxMessage *request,
                       double *cost_ms, GError **error)
{
    g_autoptr(GxResult) result = gx_result_new(point);
    g_autoptr(GxDevice) device = gx_device_from_json(gx_json_object(request->body, "device"));
    double limit_s = gx_json_number(request->body, "timeout_s");
    bench->request = request;
    bench->watch.point = point;
    bench->watch.settings.timeout_s = limit_s > 0 ? limit_s : bench->timeout_s;
    GxInterval loading = gx_interval_start(GX_WORK_SERIAL);
    if (!find_task(bench, point, error))
        return NULL;
    GxSample ready = gx_interval_stop(&loading, 0);
    ready.ms += fmax(gx_json_number(request->body, "compile_ms"), 0);

    GxCall call;
    if (!prepare_arrays(bench, &result->point, &call, error))
        return NULL;
    call.device = device;
    call.is_users_code = is_users_code(bench, point);
    call.budget_s = bench->watch.settings.budget_s;
    gx_autopsy_expect(point->variant->is_own ? bench->watch.arrays : NULL);
    gboolean ran = run_task(bench, result, &call, ready, cost_ms, error);
    gx_autopsy_expect(NULL);
    gx_task_unbind(bench->watch.task);
    bench->has_changed_inputs = !is_trusted(bench, point);
    return ran ? g_steal_pointer(&result) : NULL;
}
