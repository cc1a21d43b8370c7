#include "worker/witness.h"

#include "worker/autopsy.h"
#include "worker/stopwatch.h"
#include "worker/tolerance.h"

#include <fenv.h>

typedef struct {
    GxPoint point;
    GxStopwatch watch;
    GxCall call;
    const GxJob *job;
} Trial;

static void clear_trial(Trial *trial)
{
    g_clear_pointer(&trial->watch.task, gx_task_free);
    g_clear_pointer(&trial->watch.arrays, gx_arrays_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, clear_trial)

static gboolean open_trial(Trial *trial, JsonObject *object, GPtrArray *blobs, GError **error)
{
    GxStopwatch *watch = &trial->watch;
    watch->point = &trial->point;
    if (!gx_point_read(&trial->point, gx_json_object(object, "point"), trial->job, error))
        return FALSE;
    watch->task = gx_task_new(watch->backend, &trial->point, gx_code_read(object, blobs), error);
    watch->arrays = watch->task ? gx_arrays_new(watch->backend, &trial->point, trial->job,
                                                watch->settings.seed, error)
                                : NULL;
    return watch->arrays && gx_arrays_prepare(watch->arrays, &trial->point, &trial->call, error);
}

static void round_on_all_cores(int direction)
{
#pragma omp parallel
    fesetround(direction);
}

static gboolean apply(Trial *trial, int direction, GError **error)
{
    double ms = 0;
    if (!gx_task_bind(trial->watch.task, &trial->call, error))
        return FALSE;
    gx_autopsy_expect(trial->watch.arrays);
    round_on_all_cores(direction);
    gboolean applied = gx_stopwatch_apply(&trial->watch, &ms, error);
    round_on_all_cores(FE_TONEAREST);
    gx_autopsy_expect(NULL);
    return applied && gx_task_collect(trial->watch.task, error);
}

static guint64 count_of(const GxPoint *point, guint array)
{
    return (guint64)gx_point_array_bytes(point, array) /
           gx_types[gx_point_array_type(point, array)].size;
}

/* The f64 run starts from exactly the values that the f32 run has. */
static gboolean run_precisely(Trial *precise, const Trial *plain, const GxMessage *request,
                              GError **error)
{
    if (!open_trial(precise, gx_json_object(request->body, "precise"), request->blobs, error))
        return FALSE;
    for (guint i = 0; plain->point.operation->arrays[i].name; i++)
        for (guint64 j = 0, count = count_of(&plain->point, i); j < count; j++)
            ((double *)precise->call.arrays[i])[j] = ((const float *)plain->call.arrays[i])[j];
    return apply(precise, FE_TONEAREST, error);
}

/* Returns a GBytes for each array: a copy if the code may write it, and else empty. */
static GPtrArray *copy_outputs(const Trial *trial)
{
    GPtrArray *copies = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; trial->point.operation->arrays[i].name; i++) {
        gsize bytes = trial->point.operation->arrays[i].is_written
                          ? (gsize)gx_point_array_bytes(&trial->point, i)
                          : 0;
        g_ptr_array_add(copies, g_bytes_new(trial->call.arrays[i], bytes));
    }
    return copies;
}

static gboolean apply_again(Trial *trial, int direction, GError **error)
{
    gx_arrays_refill(trial->watch.arrays, trial->job, trial->watch.settings.seed);
    return apply(trial, direction, error);
}

static GxExpected expected_in(GBytes *bytes, GxType type)
{
    return (GxExpected){.type = type,
                        .count = g_bytes_get_size(bytes) / gx_types[type].size,
                        .elements = (void *)g_bytes_get_data(bytes, NULL)};
}

GxMessage *gx_witness_testify(GxBackend *backend, const GxJob *job, const GxSettings *settings,
                              const GxMessage *request, GError **error)
{
    g_auto(Trial) plain = {.watch = {backend, *settings}, .job = job};
    g_auto(Trial) precise = plain;
    if (!open_trial(&plain, request->body, request->blobs, error) ||
        (gx_json_object(request->body, "precise") &&
         !run_precisely(&precise, &plain, request, error)))
        return NULL;

    if (!apply(&plain, FE_TONEAREST, error))
        return NULL;
    g_autoptr(GPtrArray) nearest = copy_outputs(&plain);
    if (!apply_again(&plain, FE_UPWARD, error))
        return NULL;
    g_autoptr(GPtrArray) up = copy_outputs(&plain);
    if (!apply_again(&plain, FE_DOWNWARD, error))
        return NULL;

    const Trial *best = precise.watch.task ? &precise : &plain;
    g_autoptr(GPtrArray) values = best == &plain ? g_ptr_array_ref(nearest) : copy_outputs(best);
    g_autoptr(GxMessage) answer = gx_message_new("testimony");
    JsonArray *list = gx_json_add_array(answer->body, "expected");
    for (guint i = 0; i < values->len; i++) {
        GxExpected expected = expected_in(values->pdata[i], gx_point_array_type(&best->point, i));
        GxTolerance tolerance = gx_tolerance_estimate(
            &expected, &(GxRoundedRuns){.type = gx_point_array_type(&plain.point, i),
                                        .nearest = g_bytes_get_data(nearest->pdata[i], NULL),
                                        .up = g_bytes_get_data(up->pdata[i], NULL),
                                        .down = plain.call.arrays[i]});
        JsonObject *entry = json_object_new();
        gx_json_set_string(entry, "element", gx_types[expected.type].name);
        gx_json_set_number(entry, "bound", tolerance.each);
        gx_json_set_number(entry, "bound_for_most", tolerance.most);
        json_array_add_object_element(list, entry);
        g_ptr_array_add(answer->blobs, g_bytes_ref(values->pdata[i]));
    }
    return g_steal_pointer(&answer);
}

/* Orders tallies, to find the worst array. */
static double badness(const GxTally *tally)
{
    return tally->n_wrong > 0
               ? INFINITY
               : (tally->n_unmeasurable > 0) +
                     tally->largest_difference / MAX(tally->largest_expected, G_MINDOUBLE);
}

guint gx_witness_check(const GxCall *call, const GxMessage *request, GxTally *tally)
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
        GxTally own = gx_tolerance_compare(call->arrays[i], gx_point_array_type(call->point, i),
                                           &expected, tolerance);
        if (badness(&own) > badness(tally)) {
            *tally = own;
            worst = i;
        }
    }
    return worst;
}
