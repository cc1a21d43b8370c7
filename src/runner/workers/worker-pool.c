#include "runner/workers/worker-pool.h"

#include "common/device/machine.h"

typedef struct {
    GxWorkerProcess *worker;
    gboolean has_job;
} Slot;

struct GxWorkerPool {
    GHashTable *slots; /* a GPU's id, or GX_CPU_ID → Slot */
    Slot *last_used;
};

static void free_slot(gpointer data)
{
    g_clear_pointer(&((Slot *)data)->worker, gx_worker_process_free);
    g_free(data);
}

GxWorkerPool *gx_worker_pool_new(void)
{
    GxWorkerPool *pool = g_new0(GxWorkerPool, 1);
    pool->slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_slot);
    return pool;
}

void gx_worker_pool_free(GxWorkerPool *pool)
{
    g_hash_table_unref(pool->slots);
    g_free(pool);
}

/* Freeing waits for the process to end, so that it cannot disturb the next measurement. */
static void free_if_dead(Slot *slot)
{
    if (slot->worker && !gx_worker_process_is_usable(slot->worker)) {
        g_clear_pointer(&slot->worker, gx_worker_process_free);
        slot->has_job = FALSE;
    }
}

/* Makes the worker free its arrays, and with `whole_job` forget the job. A worker that fails here
 * has been killed, which frees its memory just as well. */
static void release(Slot *slot, gboolean whole_job, GCancellable *cancellable)
{
    free_if_dead(slot);
    if (!slot->has_job)
        return;
    g_autoptr(GxMessage) request = gx_message_new("release"), reply = NULL;
    json_object_set_boolean_member(request->body, "job", whole_job);
    if (gx_worker_process_send(slot->worker, request, cancellable, NULL))
        reply = gx_worker_process_receive(slot->worker, cancellable, NULL);
    slot->has_job = reply && !whole_job;
}

static const char *key_of(const char *device)
{
    return g_str_has_prefix(device, "cuda:") ? device : GX_CPU_ID;
}

GxWorkerProcess *gx_worker_pool_peek(GxWorkerPool *pool, const char *device)
{
    const Slot *slot = g_hash_table_lookup(pool->slots, key_of(device));
    return slot && slot->has_job ? slot->worker : NULL;
}

static Slot *find_slot(GxWorkerPool *pool, const char *device)
{
    Slot *slot = g_hash_table_lookup(pool->slots, key_of(device));
    if (!slot) {
        slot = g_new0(Slot, 1);
        g_hash_table_insert(pool->slots, g_strdup(key_of(device)), slot);
    }
    return slot;
}

GxWorkerProcess *gx_worker_pool_get(GxWorkerPool *pool, const char *device, GxMessage *job,
                                    GCancellable *cancellable, GError **error)
{
    Slot *slot = find_slot(pool, device);
    if (pool->last_used && pool->last_used != slot)
        release(pool->last_used, FALSE, cancellable);
    pool->last_used = slot;
    return gx_worker_pool_get_beside(pool, device, job, cancellable, error);
}

GxWorkerProcess *gx_worker_pool_get_beside(GxWorkerPool *pool, const char *device, GxMessage *job,
                                           GCancellable *cancellable, GError **error)
{
    Slot *slot = find_slot(pool, device);
    free_if_dead(slot);
    if (!slot->worker)
        slot->worker = gx_worker_process_start(key_of(device), cancellable, error);
    if (slot->worker && job && !slot->has_job) {
        slot->has_job = gx_worker_process_send(slot->worker, job, cancellable, error);
        if (!slot->has_job)
            return NULL;
    }
    return slot->worker;
}

void gx_worker_pool_end_job(GxWorkerPool *pool)
{
    GHashTableIter each;
    gpointer slot = NULL;
    g_hash_table_iter_init(&each, pool->slots);
    const Slot *sandboxed = g_hash_table_lookup(pool->slots, GX_CPU_ID);
    gboolean is_tainted =
        sandboxed && sandboxed->worker && gx_worker_process_is_tainted(sandboxed->worker);
    if (is_tainted)
        gx_worker_process_kill(sandboxed->worker);
    while (g_hash_table_iter_next(&each, NULL, &slot))
        release(slot, TRUE, NULL);
    if (is_tainted)
        gx_worker_pool_get(pool, GX_CPU_ID, NULL, NULL, NULL);
}
