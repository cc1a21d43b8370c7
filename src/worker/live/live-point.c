#include "worker/live/live-point.h"

#include "worker/execute/crash-handler.h"

/* The most steps in one run, since a run's list of launches has an entry for each step. */
#define MAX_BATCH 4096
/* Stepping stops once this share of the time is used. A batch for the rest would be mostly
 * overhead. */
#define ENOUGH_OF_THE_TIME 0.8

struct GxLivePoint {
    GxExecutor executor; /* holds the arrays and the loaded variant */
    GxDevice *device;
    GxPoint point;
    GxPoint bound; /* what the variant is bound for: `point`, with the steps of one batch */
    GxInvocation call;
    guint output;
    gsize bytes;  /* of the output */
    void *mirror; /* a pinned copy of a managed output, whose pages then stay on the GPU */
    gboolean is_bound, is_computed, is_on_host;
    double step_ms; /* in the last batch; 0 before the first */
};

static gboolean allocate_mirror(GxLivePoint *live, GError **error)
{
    GxBackend *backend = live->executor.backend;
    if (live->point.processor != GX_PROCESSOR_GPU || live->point.memory != GX_MEMORY_MANAGED ||
        !gx_point_shares_memory(&live->point) || live->point.operation->works_in_place)
        return TRUE;
    live->mirror = backend->allocate_host(backend, live->bytes, GX_MEMORY_PINNED, error);
    return live->mirror != NULL;
}

/* A simulation's host arrays are pinned if possible. Its kernels work on device memory, so this
 * changes only how fast a frame is downloaded. */
static gboolean allocate_arrays(GxExecutor *executor, const GxPoint *point, GError **error)
{
    GxPoint pinned = *point;
    pinned.memory = GX_MEMORY_PINNED;
    gboolean pins =
        point->memory == GX_MEMORY_PAGEABLE && gx_output_traits(point->operation)->evolves;
    return (pins && gx_executor_allocate(executor, &pinned, NULL)) ||
           gx_executor_allocate(executor, point, error);
}

GxLivePoint *gx_live_point_new(const GxExecutor *base, const GxPoint *point, GxDevice *device,
                               GxCompiledCode *code, GError **error)
{
    GxLivePoint *live = g_new0(GxLivePoint, 1);
    GxExecutor *executor = &live->executor;
    *executor = *base;
    executor->point = &live->point;
    live->device = device;
    live->point = *point;
    live->output = gx_operation_output(point->operation);
    live->bytes = (gsize)gx_point_array_bytes(point, live->output);

    if (!gx_executor_load(executor, code, error) || !allocate_arrays(executor, point, error) ||
        !gx_arrays_prepare(executor->arrays, point, &live->call, error) ||
        !allocate_mirror(live, error)) {
        gx_live_point_free(live);
        return NULL;
    }
    live->call.point = &live->bound;
    live->call.device = device;
    return live;
}

void gx_live_point_free(GxLivePoint *live)
{
    GxBackend *backend = live->executor.backend;
    gx_executor_clear(&live->executor);
    if (live->mirror)
        backend->release_host(backend, live->mirror, GX_MEMORY_PINNED);
    g_clear_pointer(&live->device, gx_device_free);
    g_free(live);
}

void gx_live_point_change(GxLivePoint *live, const GxPoint *point)
{
    live->point = *point;
    live->is_bound = FALSE;
    if (!gx_output_traits(point->operation)->evolves)
        live->is_computed = FALSE;
}

/* `steps` is how many steps to go on by, or 0 for the point's ordinary run from its inputs. */
static gboolean bind(GxLivePoint *live, guint64 steps, GError **error)
{
    int index = gx_operation_role(live->point.operation, GX_ROLE_STEPS);
    if (steps > 0 && live->is_bound && live->bound.values[index].number == (double)steps)
        return TRUE;
    gx_loaded_variant_unbind(live->executor.loaded);
    live->bound = live->point;
    if (steps > 0)
        live->bound.values[index] = (GxValue){.number = (double)steps};
    live->call.resumes = live->is_bound = steps > 0;
    return gx_loaded_variant_bind(live->executor.loaded, &live->call, error);
}

static gboolean run_once(GxLivePoint *live, guint64 steps, GxSample *sample, GError **error)
{
    live->is_computed = TRUE;
    live->is_on_host = FALSE;
    gx_crash_handler_watch(live->point.variant->is_user_code ? live->executor.arrays : NULL);
    gboolean ran =
        bind(live, steps, error) && gx_executor_run_again(&live->executor, sample, error);
    gx_crash_handler_watch(NULL);
    return ran;
}

static gboolean compute(GxLivePoint *live, GError **error)
{
    return live->is_computed || run_once(live, 0, &(GxSample){0}, error);
}

/* Copies between any two kinds of memory, and waits for the copy. */
static gboolean copy(GxLivePoint *live, void *to, const void *from, gsize bytes, GError **error)
{
    GxBackend *backend = live->executor.backend;
    return backend->queue_copy(backend, to, from, bytes, 0, error) &&
           backend->finish(backend, error);
}

gboolean gx_live_point_read(GxLivePoint *live, GxInvocation *call, GError **error)
{
    if (!compute(live, error))
        return FALSE;
    if (!live->is_on_host)
        live->is_on_host = live->mirror ? copy(live, live->mirror, live->call.arrays[live->output],
                                               live->bytes, error)
                                        : gx_executor_download(&live->executor, error);

    *call = gx_arrays_on_host(live->executor.arrays, &live->point);
    if (live->mirror)
        call->arrays[live->output] = live->mirror;
    return live->is_on_host;
}

gboolean gx_live_point_advance(GxLivePoint *live, GxStepSpan limits, GxStepSpan *taken,
                               GxStepSpan *timed, GError **error)
{
    *taken = *timed = (GxStepSpan){0};
    if (!compute(live, error))
        return FALSE;
    do {
        double fitting = live->step_ms > 0 ? (limits.ms - taken->ms) / live->step_ms : 1;
        guint64 batch = (guint64)CLAMP(fitting, 1, MIN(limits.steps - taken->steps, MAX_BATCH));
        GxSample sample;
        if (!run_once(live, batch, &sample, error))
            return FALSE;
        live->step_ms = sample.ms / (double)batch;
        taken->steps += batch;
        taken->ms += sample.ms;
        if (gx_sample_is_usable(&sample)) {
            timed->steps += batch;
            timed->ms += sample.ms;
        }
    } while (taken->steps < limits.steps &&
             taken->ms + live->step_ms / 2 < ENOUGH_OF_THE_TIME * limits.ms);
    return TRUE;
}

/* Whether the scratch array holds the field of one step earlier. */
static gboolean remembers_a_step(const GxLivePoint *live)
{
    return gx_output_traits(live->point.operation)->oscillates;
}

gboolean gx_live_point_reset(GxLivePoint *live, GError **error)
{
    void *const *arrays = live->call.arrays;
    live->is_computed = TRUE;
    live->is_on_host = FALSE;
    return copy(live, arrays[live->output], arrays[0], live->bytes, error) &&
           (!remembers_a_step(live) ||
            copy(live, live->call.scratch, arrays[0], live->bytes, error));
}

/* Only the rows under the brush are downloaded and uploaded. */
static gboolean paint_field(GxLivePoint *live, char *field, const GxBrush *brush, GError **error)
{
    GxShape shape = gx_point_array_shape(&live->point, live->output);
    GxType type = gx_point_output_type(&live->point);
    guint64 first = 0, end = 0;
    gx_brush_range(brush, &shape, &first, &end);
    if (first >= end)
        return TRUE;

    char *part = field + first * gx_types[type].size;
    gsize bytes = (end - first) * gx_types[type].size;
    g_autofree void *elements = g_malloc(bytes);
    if (!copy(live, elements, part, bytes, error))
        return FALSE;
    gx_brush_apply(brush, &shape, type, elements);
    return copy(live, part, elements, bytes, error);
}

/* Painting the earlier field too makes the bump start at rest. */
gboolean gx_live_point_paint(GxLivePoint *live, const GxBrush *brush, GError **error)
{
    if (!compute(live, error))
        return FALSE;
    live->is_on_host = FALSE;
    return paint_field(live, live->call.arrays[live->output], brush, error) &&
           (!remembers_a_step(live) || paint_field(live, live->call.scratch, brush, error));
}
