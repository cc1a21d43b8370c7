#include "runner/estimate/estimate-points.h"

#include "common/job/launch-config.h"
#include "engine/host/cpu-info.h"
#include "runner/build/build-point.h"

/* Each thread starts a worker and compilers of its own, so more would gain little. */
#define MAX_THREADS 8

typedef struct {
    const GArray *indices;
    GxPointEstimate *outcomes;
    GxEstimator *estimator;
    int next;      /* an index into `indices`; atomic */
    guint leading; /* how many of the first points all have different variants */
} Queue;

typedef struct {
    Queue *queue;
    GxRequest request; /* a copy, with its own pool and job message */
    GThread *thread;
} Helper;

static void send_estimate(const GxRequest *request, guint index, const GxEstimate *estimate)
{
    g_autoptr(GxMessage) message = gx_message_new("estimate");
    json_object_set_int_member(message->body, "index", index);
    gx_estimate_write(estimate, message->body);
    if (!gx_request_reply(request, message, NULL))
        g_cancellable_cancel(request->cancellable);
}

/* Puts the emulator's images of the leading points into the cache. One thread does that while
 * another may still wait for NVRTC, which takes seconds for a long kernel. */
static void compile_ahead(const Queue *queue, const GxRequest *request)
{
    for (guint i = 0; i < queue->leading && !request->job->estimate_only; i++) {
        const GxPoint *point =
            gx_plan_point(request->plan, g_array_index(queue->indices, guint, i));
        g_autoptr(GError) error = NULL;
        if (point->processor == GX_PROCESSOR_EMULATOR &&
            point->variant->kind == GX_VARIANT_KERNEL && !point->variant->is_user_code) {
            G_GNUC_UNUSED g_autoptr(GxCompiledCode) code =
                gx_build_point(point, request->job, GX_COMPILE_IMAGE, request->cancellable, &error);
        }
    }
}

static guint count_leading(const GxPlan *plan, const GArray *indices)
{
    g_autoptr(GHashTable) variants = g_hash_table_new(NULL, NULL);
    GX_FOR_ALL (const guint, index, indices)
        if (!g_hash_table_add(variants, (gpointer)gx_plan_point(plan, *index)->variant))
            break;
    return g_hash_table_size(variants);
}

/* The workers are not those of the run, so a kernel that corrupts memory while it is counted cannot
 * affect its verdict, and the run's worker keeps its arrays. */
static gpointer take_points(gpointer data)
{
    Helper *helper = data;
    Queue *queue = helper->queue;
    GxRequest *request = &helper->request;
    request->pool = gx_worker_pool_new();
    for (guint i; (i = g_atomic_int_add(&queue->next, 1)) < queue->indices->len &&
                  !g_cancellable_is_cancelled(request->cancellable);) {
        guint index = g_array_index(queue->indices, guint, i);
        GxPointEstimate *outcome = &queue->outcomes[index];
        *outcome = gx_estimator_estimate(queue->estimator, request,
                                         gx_plan_point(request->plan, index), 0);
        /* With too small a grid, the estimate waits for the verdict. */
        if (outcome->estimate && !gx_launch_is_too_small(gx_plan_point(request->plan, index)))
            send_estimate(request, index, outcome->estimate);
        if (i == queue->leading && i > 1)
            compile_ahead(queue, request);
    }
    gx_worker_pool_free(request->pool);
    return NULL;
}

void gx_estimate_points(const GxRequest *request, const GArray *indices, GxPointEstimate *outcomes)
{
    g_autoptr(GxEstimator) estimator = gx_estimator_new();
    Queue queue = {.indices = indices,
                   .outcomes = outcomes,
                   .estimator = estimator,
                   .leading = count_leading(request->plan, indices)};
    Helper helpers[MAX_THREADS];
    guint count = MIN(indices->len, (guint)MIN(gx_cpu_threads(), MAX_THREADS));
    for (guint i = 0; i < count; i++) {
        helpers[i] = (Helper){.queue = &queue, .request = *request};
        helpers[i].request.job_message = gx_request_new_job_message(request);
        helpers[i].thread = g_thread_new("estimator", take_points, &helpers[i]);
    }
    for (guint i = 0; i < count; i++) {
        g_thread_join(helpers[i].thread);
        gx_message_free(helpers[i].request.job_message);
    }
}
