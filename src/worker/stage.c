#include "worker/stage.h"

#include "core/live.h"
#include "worker/autopsy.h"
#include "worker/stopwatch.h"

/* The most steps in one run, since a run's list of launches has an entry for each step. */
#define MAX_BATCH 4096
/* Stepping stops once this share of the time is used. A batch for the rest would be mostly
 * overhead. */
#define ENOUGH_OF_THE_TIME 0.8

struct GxStage {
    GxStopwatch watch; /* holds the arrays and the loaded variant */
    GxDevice *device;
    GxPoint point;
    GxPoint bound; /* what the variant is bound for: `point`, with the steps of one batch */
    GxCall call;
    guint output;
    gsize bytes;  /* of the output */
    void *mirror; /* a pinned copy of a managed output, whose pages then stay on the GPU */
    gboolean is_bound, is_computed, is_on_host;
    double step_ms; /* in the last batch; 0 before the first */
};

static gboolean take_mirror(GxStage *stage, GError **error)
{
    GxBackend *backend = stage->watch.backend;
    if (stage->point.processor != GX_PROCESSOR_GPU || stage->point.memory != GX_MEMORY_MANAGED ||
        !gx_point_shares_memory(&stage->point) || stage->point.operation->is_own)
        return TRUE;
    stage->mirror = backend->allocate_host(backend, stage->bytes, GX_MEMORY_PINNED, error);
    return stage->mirror != NULL;
}

/* A simulation's host arrays are pinned if possible. Its kernels work on device memory, so this
 * changes only how fast a frame is downloaded. */
static GxArrays *new_arrays(GxBackend *backend, const GxPoint *point, const GxJob *job,
                            guint64 seed, GError **error)
{
    GxPoint pinned = *point;
    pinned.memory = GX_MEMORY_PINNED;
    GxArrays *arrays = point->memory == GX_MEMORY_PAGEABLE && gx_live_evolves(point->operation)
                           ? gx_arrays_new(backend, &pinned, job, seed, NULL)
                           : NULL;
    return arrays ? arrays : gx_arrays_new(backend, point, job, seed, error);
}

GxStage *gx_stage_new(GxBackend *backend, const GxPoint *point, GxDevice *device, GxCode *code,
                      const GxJob *job, const GxSettings *settings, GError **error)
{
    GxStage *stage = g_new0(GxStage, 1);
    GxStopwatch *watch = &stage->watch;
    *watch = (GxStopwatch){backend, *settings, .point = &stage->point};
    stage->device = device;
    stage->point = *point;
    stage->output = gx_operation_output(point->operation);
    stage->bytes = (gsize)gx_point_array_bytes(point, stage->output);

    watch->task = gx_task_new(backend, point, code, error);
    watch->arrays = watch->task ? new_arrays(backend, point, job, settings->seed, error) : NULL;
    if (!watch->arrays || !gx_arrays_prepare(watch->arrays, point, &stage->call, error) ||
        !take_mirror(stage, error)) {
        gx_stage_free(stage);
        return NULL;
    }
    stage->call.point = &stage->bound;
    stage->call.device = device;
    return stage;
}

void gx_stage_free(GxStage *stage)
{
    GxBackend *backend = stage->watch.backend;
    g_clear_pointer(&stage->watch.task, gx_task_free);
    g_clear_pointer(&stage->watch.arrays, gx_arrays_free);
    if (stage->mirror)
        backend->release_host(backend, stage->mirror, GX_MEMORY_PINNED);
    g_clear_pointer(&stage->device, gx_device_free);
    g_free(stage);
}

void gx_stage_change(GxStage *stage, const GxPoint *point)
{
    stage->point = *point;
    stage->is_bound = FALSE;
    if (!gx_live_evolves(point->operation))
        stage->is_computed = FALSE;
}

/* `steps` is how many steps to go on by, or 0 for the point's ordinary run from its inputs. */
static gboolean bind(GxStage *stage, guint64 steps, GError **error)
{
    int index = gx_operation_parameter(stage->point.operation, "steps");
    if (steps > 0 && stage->is_bound && stage->bound.values[index].number == (double)steps)
        return TRUE;
    gx_task_unbind(stage->watch.task);
    stage->bound = stage->point;
    if (steps > 0)
        stage->bound.values[index] = (GxValue){.number = (double)steps};
    stage->call.resumes = stage->is_bound = steps > 0;
    return gx_task_bind(stage->watch.task, &stage->call, error);
}

static gboolean apply(GxStage *stage, guint64 steps, GxSample *sample, GError **error)
{
    stage->is_computed = TRUE;
    stage->is_on_host = FALSE;
    gx_autopsy_expect(stage->point.variant->is_own ? stage->watch.arrays : NULL);
    gboolean applied =
        bind(stage, steps, error) && gx_stopwatch_sample_again(&stage->watch, sample, error);
    gx_autopsy_expect(NULL);
    return applied;
}

static gboolean compute(GxStage *stage, GError **error)
{
    return stage->is_computed || apply(stage, 0, &(GxSample){0}, error);
}

/* Copies between any two kinds of memory, and waits for the copy. */
static gboolean copy(GxStage *stage, void *to, const void *from, gsize bytes, GError **error)
{
    GxBackend *backend = stage->watch.backend;
    return backend->queue_copy(backend, to, from, bytes, 0, error) &&
           backend->finish(backend, error);
}

gboolean gx_stage_read(GxStage *stage, GxCall *call, GError **error)
{
    if (!compute(stage, error))
        return FALSE;
    if (!stage->is_on_host)
        stage->is_on_host =
            stage->mirror
                ? copy(stage, stage->mirror, stage->call.arrays[stage->output], stage->bytes, error)
                : gx_arrays_collect(stage->watch.arrays, &stage->point, error) &&
                      gx_task_collect(stage->watch.task, error);

    *call = gx_arrays_on_host(stage->watch.arrays, &stage->point);
    if (stage->mirror)
        call->arrays[stage->output] = stage->mirror;
    return stage->is_on_host;
}

gboolean gx_stage_advance(GxStage *stage, GxStride limits, GxStride *taken, GxStride *timed,
                          GError **error)
{
    *taken = *timed = (GxStride){0};
    if (!compute(stage, error))
        return FALSE;
    do {
        double fitting = stage->step_ms > 0 ? (limits.ms - taken->ms) / stage->step_ms : 1;
        guint64 batch = (guint64)CLAMP(fitting, 1, MIN(limits.steps - taken->steps, MAX_BATCH));
        GxSample sample;
        if (!apply(stage, batch, &sample, error))
            return FALSE;
        stage->step_ms = sample.ms / (double)batch;
        taken->steps += batch;
        taken->ms += sample.ms;
        if (gx_sample_is_usable(&sample)) {
            timed->steps += batch;
            timed->ms += sample.ms;
        }
    } while (taken->steps < limits.steps &&
             taken->ms + stage->step_ms / 2 < ENOUGH_OF_THE_TIME * limits.ms);
    return TRUE;
}

/* Whether the scratch array holds the field of one step earlier. */
static gboolean remembers_a_step(const GxStage *stage)
{
    return stage->point.operation->look == GX_LOOK_DISPLACEMENT;
}

gboolean gx_stage_reset(GxStage *stage, GError **error)
{
    void *const *arrays = stage->call.arrays;
    stage->is_computed = TRUE;
    stage->is_on_host = FALSE;
    return copy(stage, arrays[stage->output], arrays[0], stage->bytes, error) &&
           (!remembers_a_step(stage) ||
            copy(stage, stage->call.scratch, arrays[0], stage->bytes, error));
}

/* Only the rows under the brush are downloaded and uploaded. */
static gboolean paint_field(GxStage *stage, char *field, const GxBrush *brush, GError **error)
{
    GxShape shape = gx_point_array_shape(&stage->point, stage->output);
    GxType type = stage->point.type;
    guint64 first = 0, end = 0;
    gx_brush_reach(brush, &shape, &first, &end);
    if (first >= end)
        return TRUE;

    char *part = field + first * gx_types[type].size;
    gsize bytes = (end - first) * gx_types[type].size;
    g_autofree void *elements = g_malloc(bytes);
    if (!copy(stage, elements, part, bytes, error))
        return FALSE;
    gx_brush_apply(brush, &shape, type, elements);
    return copy(stage, part, elements, bytes, error);
}

/* Painting the earlier field too makes the bump start at rest. */
gboolean gx_stage_paint(GxStage *stage, const GxBrush *brush, GError **error)
{
    if (!compute(stage, error))
        return FALSE;
    stage->is_on_host = FALSE;
    return paint_field(stage, stage->call.arrays[stage->output], brush, error) &&
           (!remembers_a_step(stage) || paint_field(stage, stage->call.scratch, brush, error));
}
