#include "cudart/streams/child-work.h"

#include "engine/emulator/grid.h"

#include <string.h>

/* As in CUDA, this many grids can wait for each other. */
#define MAX_WAITING_GRIDS 24

typedef struct {
    GxSavedWork *saved;
    gboolean is_tail; /* it runs after all the other children of its grid */
    unsigned block[3];
} Child;

/* The grids that run while `depth` others wait. Those of depth 0 run on all cores, and the others
 * on one host thread for each depth. */
typedef struct {
    GMutex mutex;
    GQueue submitted;    /* of Child, by the running grid */
    GMutex waiter;       /* is held by the thread of the running grid that waits */
    GThreadPool *thread; /* for the next depth */
} Level;

/* What a waiting thread asks of the next depth. */
typedef struct {
    int depth;
    GQueue children;
    void (*before)(void *data), (*after)(void *data), *data;
    cudaError_t error;
    GAsyncQueue *done;
} Wait;

static Level levels[MAX_WAITING_GRIDS + 1];
static _Thread_local int depth;
static GxWorkRun host_run;
static int fault_of_awaited_work;

void gx_child_work_add(const GxCall *call, cudaStream_t stream, const GxWork *work)
{
    GxGridPlace place;
    gx_grid_locate(&place);
    Child *child = g_new(Child, 1);
    *child = (Child){.saved = gx_saved_work_new(call, work),
                     .is_tail = stream == cudaStreamTailLaunch,
                     .block = {place.block[0], place.block[1], place.block[2]}};
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&levels[depth].mutex);
    g_queue_push_tail(&levels[depth].submitted, child);
}

/* The order must not depend on which core ran which block. The sort is stable. */
static int compare_children(gconstpointer first, gconstpointer second, gpointer unused)
{
    const Child *a = first, *b = second;
    if (a->is_tail != b->is_tail)
        return a->is_tail ? 1 : -1;
    for (int axis = 2; axis >= 0; axis--)
        if (a->block[axis] != b->block[axis])
            return a->block[axis] > b->block[axis] ? 1 : -1;
    return 0;
}

/* Returns the next child to run, or NULL. A grid's own children come before all that waits. */
static Child *take_next(GQueue *waiting)
{
    GQueue *submitted = &levels[depth].submitted;
    g_queue_sort(submitted, compare_children, NULL);
    while (submitted->length)
        g_queue_push_head_link(waiting, g_queue_pop_tail_link(submitted));
    return g_queue_pop_head(waiting);
}

static cudaError_t run_children(GQueue *waiting, cudaError_t error)
{
    for (Child *child; (child = take_next(waiting)); g_free(child)) {
        g_autoptr(GxSavedWork) saved = child->saved;
        GxWorkRun run = host_run;
        run.name = saved->name;
        run.site = saved->site;
        run.is_from_kernel = TRUE;
        run.is_awaited = depth > 0;
        if (!error)
            error = saved->work.run(&run, saved->work.data);
    }
    return error;
}

void gx_child_work_begin(const GxWorkRun *parent)
{
    host_run = *parent;
    fault_of_awaited_work = cudaSuccess;
}

cudaError_t gx_child_work_end(cudaError_t error)
{
    error = run_children(&(GQueue)G_QUEUE_INIT, error);
    return fault_of_awaited_work ? (cudaError_t)fault_of_awaited_work : error;
}

static void serve_wait(gpointer data, gpointer unused)
{
    Wait *wait = data;
    depth = wait->depth;
    wait->before(wait->data);
    wait->error = run_children(&wait->children, cudaSuccess);
    wait->after(wait->data);
    g_async_queue_push(wait->done, wait);
}

static void take_children_of_block(Level *level, GQueue *children)
{
    GxGridPlace place;
    gx_grid_locate(&place);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&level->mutex);
    for (GList *each = level->submitted.head, *next; each; each = next) {
        const Child *child = each->data;
        next = each->next;
        if (!child->is_tail && memcmp(child->block, place.block, sizeof place.block) == 0) {
            g_queue_unlink(&level->submitted, each);
            g_queue_push_tail_link(children, each);
        }
    }
}

cudaError_t gx_child_work_wait(void (*before)(void *data), void (*after)(void *data), void *data)
{
    if (depth == MAX_WAITING_GRIDS)
        return cudaErrorSyncDepthExceeded;
    Level *level = &levels[depth];
    Wait wait = {.depth = depth + 1, .before = before, .after = after, .data = data};
    take_children_of_block(level, &wait.children);
    if (wait.children.length == 0)
        return cudaSuccess;

    wait.done = g_async_queue_new();
    g_mutex_lock(&level->waiter);
    if (!level->thread)
        level->thread = g_thread_pool_new(serve_wait, NULL, 1, TRUE, NULL);
    g_thread_pool_push(level->thread, &wait, NULL);
    g_async_queue_pop(wait.done);
    g_mutex_unlock(&level->waiter);
    g_async_queue_unref(wait.done);
    if (wait.error)
        g_atomic_int_compare_and_exchange(&fault_of_awaited_work, cudaSuccess, wait.error);
    return wait.error;
}
