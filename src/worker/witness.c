#include "worker/witness.h"

#include "worker/autopsy.h"
#include "worker/stopwatch.h"

#include <fenv.h>

/* A GPU's functions may be some units in the last place off, and its fast forms tens of them. */
#define SPREADS 16
#define ROUNDINGS 64
#define WORTH_SHARING (1 << 14)

/* Stands for an element that rounding alone can make infinite or undefined. */
#define UNSURE_BITS 0x7ff8dead7ff8deadU

typedef struct {
    GxPoint point;
    GxStopwatch watch;
    GxCall call;
    const GxJob *job;
} Trial;

typedef struct {
    GxType type;
    guint64 count;
    void *elements;
    double spread, largest;
} Expectation;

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

static gboolean is_unsure(GxType type, const void *elements, guint64 index)
{
    return !gx_type_is_integer(type) && memcmp((const char *)elements + index * gx_types[type].size,
                                               &(guint64){UNSURE_BITS}, gx_types[type].size) == 0;
}

static void widen_spread(Expectation *expected, GxType type, const void *got)
{
    double spread = expected->spread, largest = expected->largest;
    gsize size = gx_types[expected->type].size;
#pragma omp parallel for reduction(max : spread, largest) if (expected->count > WORTH_SHARING)
    for (guint64 i = 0; i < expected->count; i++) {
        double wanted = gx_type_load(expected->type, expected->elements, i),
               value = gx_type_load(type, got, i);
        if (isfinite(value - wanted)) {
            spread = MAX(spread, fabs(value - wanted));
            largest = MAX(largest, fabs(wanted));
        } else if (value != wanted && !(isnan(value) && isnan(wanted))) {
            memcpy((char *)expected->elements + i * size, &(guint64){UNSURE_BITS}, size);
        }
    }
    expected->spread = spread;
    expected->largest = largest;
}

/* The precise run starts from the very values that the plain one has. */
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

static void take_expectations(const Trial *trial, Expectation *expected, GPtrArray *blobs)
{
    for (guint i = 0; trial->point.operation->arrays[i].name; i++) {
        gsize bytes = trial->point.operation->arrays[i].is_written
                          ? (gsize)gx_point_array_bytes(&trial->point, i)
                          : 0;
        expected[i] = (Expectation){gx_point_array_type(&trial->point, i),
                                    bytes > 0 ? count_of(&trial->point, i) : 0,
                                    g_memdup2(trial->call.arrays[i], bytes)};
        g_ptr_array_add(blobs, g_bytes_new_take(expected[i].elements, bytes));
    }
}

GxMessage *gx_witness_testify(GxBackend *backend, const GxJob *job, const GxSettings *settings,
                              const GxMessage *request, GError **error)
{
    static const int directions[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
    g_autoptr(GxMessage) answer = gx_message_new("testimony");
    g_auto(Trial) plain = {.watch = {backend, *settings}, .job = job};
    g_auto(Trial) precise = plain;
    Expectation expected[GX_MAX_ARRAYS] = {0};
    if (!open_trial(&plain, request->body, request->blobs, error) ||
        (gx_json_object(request->body, "precise") &&
         !run_precisely(&precise, &plain, request, error)))
        return NULL;

    const GxOperation *operation = plain.point.operation;
    for (gsize pass = 0; pass < G_N_ELEMENTS(directions); pass++) {
        if (pass > 0)
            gx_arrays_refill(plain.watch.arrays, job, settings->seed);
        if (!apply(&plain, directions[pass], error))
            return NULL;
        if (pass == 0)
            take_expectations(precise.watch.task ? &precise : &plain, expected, answer->blobs);
        for (guint i = 0; operation->arrays[i].name; i++)
            widen_spread(&expected[i], gx_point_array_type(&plain.point, i), plain.call.arrays[i]);
    }

    JsonArray *list = gx_json_add_array(answer->body, "expected");
    for (guint i = 0; operation->arrays[i].name; i++) {
        JsonObject *entry = json_object_new();
        double roundoff = gx_types[gx_point_array_type(&plain.point, i)].roundoff;
        gx_json_set_string(entry, "element", gx_types[expected[i].type].name);
        gx_json_set_number(
            entry, "bound",
            fmin(SPREADS * expected[i].spread + ROUNDINGS * roundoff * expected[i].largest,
                 G_MAXDOUBLE));
        json_array_add_object_element(list, entry);
    }
    return g_steal_pointer(&answer);
}

static GxTally compare(const void *got, GxType type, const Expectation *expected, double bound)
{
    GxTally tally = {0};
#pragma omp parallel for reduction(gx_merge : tally) if (expected->count > WORTH_SHARING)
    for (guint64 i = 0; i < expected->count; i++) {
        double value = gx_type_load(type, got, i),
               wanted = gx_type_load(expected->type, expected->elements, i);
        /* Long integers may differ where their doubles do not. */
        if (gx_type_is_integer(type) && value == wanted &&
            gx_type_load_bits(type, got, i) != gx_type_load_bits(type, expected->elements, i))
            value = nextafter(value, 0);
        if (is_unsure(expected->type, expected->elements, i))
            tally.n_unmeasurable++;
        else
            gx_tally_add(&tally, i, value, wanted, bound);
    }
    return tally;
}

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
        Expectation expected = {.elements = (void *)g_bytes_get_data(bytes, NULL)};
        gx_type_parse(gx_json_string(entry, "element", NULL), &expected.type, NULL);
        expected.count =
            MIN(g_bytes_get_size(bytes) / gx_types[expected.type].size, count_of(call->point, i));
        GxTally own = compare(call->arrays[i], gx_point_array_type(call->point, i), &expected,
                              gx_json_number(entry, "bound"));
        if (badness(&own) > badness(tally)) {
            *tally = own;
            worst = i;
        }
    }
    return worst;
}
