#include "worker/benchmark.h"

#include "common/job/launch-config.h"
#include "common/user-code/user-code.h"
#include "worker/check/reference-run.h"
#include "worker/check/retest-on-test-inputs.h"
#include "worker/check/verdict.h"
#include "worker/execute/console-capture.h"
#include "worker/execute/crash-handler.h"
#include "worker/measure/point-timing.h"
#include "worker/output-sender.h"
#include "worker/preview/preview-selector.h"

#define SHORT_RUN_MS 30
/* A curve is checked and sent in at most CURVE_PARTS parts, each of at least
 * CURVE_PART_ELEMENTS. */
#define CURVE_PARTS 64
#define CURVE_PART_ELEMENTS 65536
/* OpenBLAS's threads spin for 2^26 cycles after a call, and would slow the next point. */
#define OPENBLAS_SPIN_US 30000

struct GxBenchmark {
    GxChannel *runner;
    JsonObject *job_body;
    GHashTable *variants; /* the compiled image, or else the variant and type → GxLoadedVariant */
    GxPreviewSelector *selector;
    gboolean has_changed_inputs; /* the last point's code, or its retest, may have written them */
    double timeout_s;            /* the job's, which a request may shorten */
    const GxMessage *request;    /* of the point that is running */
    GxExecutor executor;         /* holds the arrays, and the variant that is running */
};

GxBenchmark *gx_benchmark_new(const GxExecutor *base, GxChannel *runner, JsonObject *job_body)
{
    GxBenchmark *bench = g_new0(GxBenchmark, 1);
    bench->runner = runner;
    bench->job_body = json_object_ref(job_body);
    bench->executor = *base;
    bench->timeout_s = base->settings.timeout_s;
    bench->selector = gx_preview_selector_new();
    bench->variants =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                              (GDestroyNotify)gx_loaded_variant_free);
    return bench;
}

void gx_benchmark_free_arrays(GxBenchmark *bench)
{
    g_clear_pointer(&bench->executor.arrays, gx_arrays_free);
}

void gx_benchmark_free(GxBenchmark *bench)
{
    gx_benchmark_free_arrays(bench);
    g_hash_table_unref(bench->variants);
    gx_preview_selector_free(bench->selector);
    json_object_unref(bench->job_body);
    g_free(bench);
}

static gboolean load_variant(GxBenchmark *bench, const GxPoint *point, GError **error)
{
    GxExecutor *executor = &bench->executor;
    gconstpointer identity[] = {point->variant, &gx_types[point->type]};
    g_autoptr(GxCompiledCode) code =
        gx_compiled_code_read(bench->request->body, bench->request->blobs);
    g_autoptr(GBytes) key =
        code ? g_bytes_ref(code->image) : g_bytes_new(identity, sizeof identity);
    executor->loaded = g_hash_table_lookup(bench->variants, key);
    if (!executor->loaded && gx_executor_load(executor, g_steal_pointer(&code), error))
        g_hash_table_insert(bench->variants, g_steal_pointer(&key), executor->loaded);
    return executor->loaded != NULL;
}

static gboolean prepare_arrays(GxBenchmark *bench, const GxPoint *point, GxInvocation *call,
                               GError **error)
{
    GxExecutor *executor = &bench->executor;
    if (!executor->arrays || !gx_arrays_suit(executor->arrays, point)) {
        gx_benchmark_free_arrays(bench);
        gx_executor_allocate(executor, point, error);
    } else if (bench->has_changed_inputs) {
        gx_arrays_refill(executor->arrays);
    }
    return executor->arrays && gx_arrays_prepare(executor->arrays, point, call, error);
}

/* Checks the output column by column, sends the curve as it grows, and returns it. `stats` covers
 * every column, and `framed` only those that the chart's frame is fitted to. Next to a pole the
 * values are so large that any error elsewhere would look small. */
static GxCurve *check_curve(GxBenchmark *bench, const GxInvocation *call, GxErrorStats *stats,
                            GxErrorStats *framed)
{
    const GxOperationImpl *impl = gx_operation_impl(call->point->operation);
    const void *output = call->arrays[gx_operation_output(call->point->operation)];
    GxCurve *curve = gx_curve_new_for_point(call->point);
    g_autofree GxErrorStats *columns = g_new0(GxErrorStats, curve->n_columns);
    guint parts = CLAMP(curve->n_elements / CURVE_PART_ELEMENTS, 1, CURVE_PARTS);

    for (guint part = 1; part <= parts; part++) {
        guint first = curve->n_filled, end = part * curve->n_columns / parts;
#pragma omp parallel for schedule(dynamic)
        for (guint column = first; column < end; column++) {
            gx_curve_downsample(curve, column, gx_point_output_type(call->point), output);
            /* Neighbouring entries share cache lines, so each is counted apart and stored once. */
            GxErrorStats of_column = {0};
            impl->check(call, gx_curve_column_start(curve, column),
                        gx_curve_column_start(curve, column + 1), &of_column);
            columns[column] = of_column;
        }
        if (impl->mark_poles)
            impl->mark_poles(call, curve, first, end);
        curve->n_filled = end;
        gx_send_curve(bench->runner, curve, first);
    }

    g_autofree gboolean *is_framed = gx_curve_framed_columns(curve);
    for (guint column = 0; column < curve->n_columns; column++) {
        gx_error_stats_merge(stats, &columns[column]);
        if (is_framed[column])
            gx_error_stats_merge(framed, &columns[column]);
    }
    return curve;
}

static void send_previews(GxBenchmark *bench, const GxInvocation *call, const GxResult *result)
{
    const GxOperationImpl *impl = gx_operation_impl(call->point->operation);
    g_autoptr(GPtrArray) previews =
        gx_preview_selector_select(bench->selector, result, call->arrays);
    double busy_lanes = impl->busy_lanes && gx_result_is_right(result) ? impl->busy_lanes(call) : 0;
    if (previews->len > 0 || busy_lanes > 0)
        gx_send_previews(bench->runner, previews, busy_lanes);
}

/* Checks an operation that is made from user code. An array that the code has changed is not shown
 * as an input. */
static void check_user_operation(GxBenchmark *bench, GxInvocation call, GxResult *result)
{
    GxArrays *arrays = bench->executor.arrays;
    GxErrorStats stats = {0};
    gx_arrays_find_changes(arrays);
    guint array = gx_reference_compare(&call, bench->request, &stats);
    if (gx_json_length(bench->request->body, "expected") > 0)
        gx_verdict_on_output(result, &call, arrays, array, &stats, &stats);
    else
        gx_verdict_without_reference(result, arrays);
    if (bench->executor.job->compare)
        gx_verdict_on_comparison(result, &stats);
    for (guint i = 0; i < gx_operation_output(result->point.operation); i++)
        call.arrays[i] = gx_arrays_has_changed(arrays, i) ? NULL : call.arrays[i];
    send_previews(bench, &call, result);
}

/* Checks the first run. For a built-in operation, `stats` is set to the comparison with its
 * reference. */
static gboolean check(GxBenchmark *bench, GxResult *result, GxErrorStats *stats, GError **error)
{
    const GxPoint *point = &result->point;
    GxInvocation call = gx_arrays_on_host(bench->executor.arrays, point);
    call.is_user_code = gx_job_runs_user_code(bench->executor.job, point);
    GxInputChange change = {0};
    if (call.is_user_code && !point->operation->works_in_place &&
        !gx_arrays_restore_inputs(bench->executor.arrays, point, &change, error))
        return FALSE;
    gx_send_arrays(bench->runner, bench->job_body, point, call.arrays);

    if (point->operation->has_no_reference) {
        check_user_operation(bench, call, result);
        return TRUE;
    }
    GxErrorStats framed = {0};
    guint array = gx_operation_output(point->operation);
    GxShape output = gx_point_array_shape(point, array);
    const GxOperationImpl *impl = gx_operation_impl(point->operation);
    g_autofree GxCurve *curve = gx_output_traits(point->operation)->is_curve
                                    ? check_curve(bench, &call, stats, &framed)
                                    : NULL;
    if (!curve)
        impl->check(&call, 0, (guint64)gx_shape_volume(&output), stats);
    gx_verdict_on_output(result, &call, bench->executor.arrays, array, stats,
                         curve ? &framed : stats);
    gx_verdict_on_inputs(result, &change);
    if (impl->method_error && gx_result_is_right(result))
        result->method_error = impl->method_error(&call, curve);
    send_previews(bench, &call, result);
    return TRUE;
}

/* Runs a short point again for a better estimate of its cost. A short first run is mostly loading
 * or, on the emulator, creating threads and stacks. */
static gboolean refine_cost(GxBenchmark *bench, double *cost_ms, GError **error)
{
    GxSample again;
    if (*cost_ms > SHORT_RUN_MS)
        return TRUE;
    if (!gx_executor_run_again(&bench->executor, &again, error))
        return FALSE;
    *cost_ms = MIN(*cost_ms, again.cost_ms);
    return TRUE;
}

/* Skips a point whose repeats would take too long. The runner cannot predict that from a smaller
 * size, but one run shows it. */
static gboolean skip_long_repeats(GxBenchmark *bench, GxResult *result, double cost_ms)
{
    double budget_ms = 1000 * bench->executor.settings.budget_s;
    if (bench->executor.job->force || cost_ms <= GX_FIRST_SIZE_BUDGETS * budget_ms)
        return FALSE;
    gx_result_skip_over_budget(result, cost_ms, budget_ms);
    return TRUE;
}

static gboolean time_point(GxBenchmark *bench, GxResult *result, const GxSample *first,
                           double *cost_ms, GError **error)
{
    GxBackend *backend = bench->executor.backend;
    guint64 repeats = gx_point_repeats(&result->point);
    if (repeats > 1) {
        if (!refine_cost(bench, cost_ms, error))
            return FALSE;
        *cost_ms *= (double)repeats;
        if (skip_long_repeats(bench, result, *cost_ms))
            return TRUE;
    }
    if (!gx_time_point(&bench->executor, result, first, cost_ms, error))
        return FALSE;

    if (result->point.processor == GX_PROCESSOR_GPU) {
        GxCeilings ceilings = backend->ceilings(backend);
        result->ceiling_gbytes_per_s = ceilings.gbytes_per_s;
        result->ceiling_gflops = ceilings.gflops[gx_types[result->point.type].peak];
    } else if (result->library) {
        g_usleep(OPENBLAS_SPIN_US);
    }
    return TRUE;
}

/* Returns whether the retest can be left out. The built-in variants are known to add every term and
 * to leave their inputs alone, unless the user has chosen a grid that is too small for them. */
static gboolean is_trusted(const GxBenchmark *bench, const GxPoint *point)
{
    return !gx_job_runs_user_code(bench->executor.job, point) &&
           (point->block.rank == 0 || point->automatic_grid ||
            gx_launch_coverage(point).missed_elements == 0);
}

/* `ready` is the time that compiling and loading took. Binding and the first run are added to it,
 * to give the time of the first call. */
static gboolean run_variant(GxBenchmark *bench, GxResult *result, const GxInvocation *call,
                            GxSample ready, double *cost_ms, GError **error)
{
    const GxPoint *point = &result->point;
    GxSample first;
    if (!gx_executor_bind(&bench->executor, call, &ready, error) ||
        !gx_executor_run(&bench->executor, 1, &first, error) ||
        !gx_executor_download(&bench->executor, error))
        return FALSE;
    *cost_ms = first.cost_ms;
    gx_console_mute();
    result->library = g_strdup(gx_loaded_variant_library(bench->executor.loaded));
    GxErrorStats stats = {0};
    if (!check(bench, result, &stats, error))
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
           gx_retest(&bench->executor, call, &stats, result, error);
}

GxResult *gx_benchmark_run(GxBenchmark *bench, const GxPoint *point, const GxMessage *request,
                           double *cost_ms, GError **error)
{
    g_autoptr(GxResult) result = gx_result_new(point);
    g_autoptr(GxDevice) device = gx_device_from_json(gx_json_object(request->body, "device"));
    double limit_s = gx_json_number(request->body, "timeout_s");
    bench->request = request;
    bench->executor.point = point;
    bench->executor.settings.timeout_s = limit_s > 0 ? limit_s : bench->timeout_s;
    GxHostTimer loading = gx_host_timer_start(GX_WORK_SERIAL);
    if (!load_variant(bench, point, error))
        return NULL;
    GxSample ready = gx_host_timer_stop(&loading, 0);
    ready.ms += fmax(gx_json_number(request->body, "compile_ms"), 0);

    GxInvocation call;
    if (!prepare_arrays(bench, &result->point, &call, error))
        return NULL;
    call.device = device;
    call.is_user_code = gx_job_runs_user_code(bench->executor.job, point);
    call.is_only_checked = point->processor == GX_PROCESSOR_EMULATOR;
    call.budget_s = bench->executor.settings.budget_s;
    gx_crash_handler_watch(point->variant->is_user_code ? bench->executor.arrays : NULL);
    gboolean ran = run_variant(bench, result, &call, ready, cost_ms, error);
    gx_crash_handler_watch(NULL);
    gx_loaded_variant_unbind(bench->executor.loaded);
    bench->has_changed_inputs = !is_trusted(bench, point);
    return ran ? g_steal_pointer(&result) : NULL;
}
