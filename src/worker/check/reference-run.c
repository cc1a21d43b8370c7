#include "worker/check/reference-run.h"

#include "worker/check/rounding-tolerance.h"
#include "worker/execute/crash-handler.h"

#include <fenv.h>

typedef struct {
    GxPoint point;
    GxExecutor executor;
    GxInvocation call;
} Run;

static void clear_run(Run *run)
{
    gx_executor_clear(&run->executor);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, clear_run)

static gboolean open_run(Run *run, JsonObject *object, GPtrArray *blobs, GError **error)
{
    GxExecutor *executor = &run->executor;
    executor->point = &run->point;
    return gx_point_read(&run->point, gx_json_object(object, "point"), executor->job, error) &&
           gx_executor_load(executor, gx_compiled_code_read(object, blobs), error) &&
           gx_executor_allocate(executor, &run->point, error) &&
           gx_arrays_prepare(executor->arrays, &run->point, &run->call, error);
}

static void round_on_all_cores(int direction)
{
#pragma omp parallel
    fesetround(direction);
}

static gboolean run_once(Run *run, int direction, GError **error)
{

    if (!gx_loaded_variant_bind(run->executor.loaded, &run->call, error))
        return FALSE;
    gx_crash_handler_watch(run->executor.arrays);
    round_on_all_cores(direction);
    gboolean ran = gx_executor_run_untimed(&run->executor, error);
    round_on_all_cores(FE_TONEAREST);
    gx_crash_handler_watch(NULL);
    return ran && gx_loaded_variant_download(run->executor.loaded, error);
}

static guint64 count_of(const GxPoint *point, guint array)
{
    return (guint64)gx_point_array_bytes(point, array) /
           gx_types[gx_point_array_type(point, array)].size;
}

/* The f64 run starts from exactly the values that the f32 run has. */
static gboolean run_precisely(Run *precise, const Run *plain, const GxMessage *request,
                              GError **error)
{
    if (!open_run(precise, gx_json_object(request->body, "precise"), request->blobs, error))
        return FALSE;
    for (guint i = 0; plain->point.operation->arrays[i].name; i++)
        for (guint64 j = 0, count = count_of(&plain->point, i); j < count; j++)
            ((double *)precise->call.arrays[i])[j] = ((const float *)plain->call.arrays[i])[j];
    return run_once(precise, FE_TONEAREST, error);
}

/* Returns a GBytes for each array: a copy if the code may write it, and else empty. */
static GPtrArray *copy_outputs(const Run *run)
{
    GPtrArray *copies = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; run->point.operation->arrays[i].name; i++) {
        gsize bytes = run->point.operation->arrays[i].is_written
                          ? (gsize)gx_point_array_bytes(&run->point, i)
                          : 0;
        g_ptr_array_add(copies, g_bytes_new(run->call.arrays[i], bytes));
    }
    return copies;
}

static gboolean run_again(Run *run, int direction, GError **error)
{
    gx_arrays_refill(run->executor.arrays);
    return run_once(run, direction, error);
}

static GxExpected expected_in(GBytes *bytes, GxType type)
{
    return (GxExpected){.type = type,
                        .count = g_bytes_get_size(bytes) / gx_types[type].size,
                        .elements = (void *)g_bytes_get_data(bytes, NULL)};
}

GxMessage *gx_reference_run(const GxExecutor *base, const GxMessage *request, GError **error)
{
    g_auto(Run) plain = {.executor = *base};
    g_auto(Run) precise = plain;
    if (!open_run(&plain, request->body, request->blobs, error) ||
        (gx_json_object(request->body, "precise") &&
         !run_precisely(&precise, &plain, request, error)))
        return NULL;

    if (!run_once(&plain, FE_TONEAREST, error))
        return NULL;
    g_autoptr(GPtrArray) nearest = copy_outputs(&plain);
    if (!run_again(&plain, FE_UPWARD, error))
        return NULL;
    g_autoptr(GPtrArray) up = copy_outputs(&plain);
    if (!run_again(&plain, FE_DOWNWARD, error))
        return NULL;

    const Run *best = precise.executor.loaded ? &precise : &plain;
    g_autoptr(GPtrArray) values = best == &plain ? g_ptr_array_ref(nearest) : copy_outputs(best);
    g_autoptr(GxMessage) answer = gx_message_new("reference-output");
    JsonArray *list = gx_json_add_array(answer->body, "expected");
    for (guint i = 0; i < values->len; i++) {
        GxExpected expected = expected_in(values->pdata[i], gx_point_array_type(&best->point, i));
        GxTolerance tolerance = gx_tolerance_estimate(
            &expected, &(GxRoundedRuns){.type = gx_point_array_type(&plain.point, i),
                                        .nearest = g_bytes_get_data(nearest->pdata[i], NULL),
                                        .up = g_bytes_get_data(up->pdata[i], NULL),
                                        .down = plain.call.arrays[i]});
        JsonObject *entry = gx_json_append_object(list);
        gx_json_set_string(entry, "element", gx_types[expected.type].name);
        gx_json_set_number(entry, "bound", tolerance.each);
        gx_json_set_number(entry, "bound_for_most", tolerance.most);
        g_ptr_array_add(answer->blobs, g_bytes_ref(values->pdata[i]));
    }
    return g_steal_pointer(&answer);
}

/* Ranks the errors of arrays, to find the worst array. */
static double severity(const GxErrorStats *stats)
{
    return stats->n_wrong > 0
               ? INFINITY
               : (stats->n_unmeasurable > 0) +
                     stats->largest_difference / MAX(stats->largest_expected, G_MINDOUBLE);
}

guint gx_reference_compare(const GxInvocation *call, const GxMessage *request, GxErrorStats *stats)
{
    guint count = gx_json_length(request->body, "expected"),
          worst = gx_operation_output(call->point->operation);
    for (guint i = 0; i < count; i++) {
        JsonObject *entry = gx_json_object_at(request->body, "expected", i);
        GBytes *bytes = request->blobs->pdata[request->blobs->len - count + i];
        GxType type = GX_TYPE_F32;
        gx_type_parse(gx_json_string(entry, "element", NULL), &type, NULL);
        GxExpected expected = expected_in(bytes, type);
        expected.count = MIN(expected.count, count_of(call->point, i));
        GxTolerance tolerance = {.each = gx_json_number(entry, "bound"),
                                 .most = gx_json_number(entry, "bound_for_most")};
        GxErrorStats of_array = gx_tolerance_compare(
            call->arrays[i], gx_point_array_type(call->point, i), &expected, tolerance);
        if (severity(&of_array) > severity(stats)) {
            *stats = of_array;
            worst = i;
        }
    }
    return worst;
}
