#include "cudart/streams/stream.h"

#include "cudart/base/findings.h"
#include "cudart/base/session.h"
#include "cudart/include/cuda_runtime_api.h"

#include <glib/gi18n.h>

static GHashTable *all_streams;
static GHashTable *busy_streams; /* those whose `earlier` may have something in it */
static GSList *wait_hooks;
static gboolean uses_per_thread_streams;

static GxStream *new_stream(GxGpu *gpu, guint32 id)
{
    if (!all_streams) {
        all_streams = g_hash_table_new(NULL, NULL);
        busy_streams = g_hash_table_new(NULL, NULL);
    }
    GxStream *stream = g_new(GxStream, 1);
    *stream = (GxStream){.logged = {.id = id, .device = (guint16)gpu->index},
                         .gpu = gpu,
                         .earlier = gx_work_set_new()};
    g_hash_table_add(all_streams, stream);
    return stream;
}

GxStream *gx_stream_new(GxGpu *gpu, gboolean is_non_blocking)
{
    static guint32 last_id;
    GxStream *stream = new_stream(gpu, ++last_id);
    stream->logged.is_non_blocking = is_non_blocking != FALSE;
    return stream;
}

static GxStream *default_stream(GxGpu *gpu, gboolean is_per_thread)
{
    static GxStream **legacy;
    static GPrivate of_thread = G_PRIVATE_INIT(g_free);
    if (!legacy)
        legacy = g_new0(GxStream *, gx_session.n_gpus);
    if (is_per_thread && !g_private_get(&of_thread))
        g_private_set(&of_thread, g_new0(GxStream *, gx_session.n_gpus));

    GxStream **streams = is_per_thread ? g_private_get(&of_thread) : legacy;
    if (!streams[gpu->index]) {
        streams[gpu->index] = is_per_thread ? gx_stream_new(gpu, FALSE) : new_stream(gpu, 0);
        streams[gpu->index]->is_default = TRUE;
    }
    return streams[gpu->index];
}

void gx_cuda_use_per_thread_streams(void)
{
    uses_per_thread_streams = TRUE;
}

gboolean gx_stream_is_legacy(const GxStream *stream)
{
    return stream->logged.id == 0;
}

GxStream *gx_stream_find(GxCall *call, cudaStream_t handle)
{
    /* All that kernels submit runs in order, so their streams need not be told apart. */
    if (call->in_kernel || handle == cudaStreamLegacy)
        return default_stream(call->gpu, FALSE);
    if (!handle || handle == cudaStreamPerThread)
        return default_stream(call->gpu, handle || uses_per_thread_streams);

    GxStream *stream = all_streams ? g_hash_table_lookup(all_streams, handle) : NULL;
    if (stream && !stream->is_destroyed)
        return stream;
    if (stream)
        gx_report_finding(GX_FINDING_INVALID_HANDLE, call->site,
                          _("This stream has already been destroyed, on line %d. Destroy a stream "
                            "only once, and after its last use."),
                          stream->destroyed_at.line);
    else
        gx_report_finding(GX_FINDING_INVALID_HANDLE, call->site,
                          _("This stream has never been created. Call cudaStreamCreate before "
                            "using it."));
    gx_call_return_explained(call, cudaErrorInvalidResourceHandle);
    return NULL;
}

void gx_streams_reset(const GxGpu *gpu, GxCallSite site)
{
    g_autoptr(GList) streams = all_streams ? g_hash_table_get_keys(all_streams) : NULL;
    for (GList *each = streams; each; each = each->next) {
        GxStream *stream = each->data;
        if (stream->gpu == gpu && !stream->is_default && !stream->is_destroyed) {
            stream->is_destroyed = TRUE;
            stream->destroyed_at = site;
        }
    }
}

GxWorkSet *gx_work_set_new(void)
{
    return g_hash_table_new(NULL, NULL);
}

static gboolean is_pending(gpointer stream, gpointer number, gpointer unused)
{
    return gx_work_is_pending((GxWorkId){stream, GPOINTER_TO_SIZE(number)});
}

static gboolean is_complete(gpointer stream, gpointer number, gpointer unused)
{
    return !is_pending(stream, number, NULL);
}

static void add_to_set(gpointer stream, gpointer number, gpointer set)
{
    if (is_pending(stream, number, NULL) &&
        GPOINTER_TO_SIZE(number) > GPOINTER_TO_SIZE(g_hash_table_lookup(set, stream)))
        g_hash_table_insert(set, stream, number);
}

void gx_work_set_add(GxWorkSet *set, GxWorkSet *other)
{
    if (set != other)
        g_hash_table_foreach(other, add_to_set, set);
}

gboolean gx_work_set_has(GxWorkSet *set, GxWorkId work)
{
    return work.number <= GPOINTER_TO_SIZE(g_hash_table_lookup(set, work.stream));
}

gboolean gx_work_set_is_pending(GxWorkSet *set)
{
    return g_hash_table_find(set, is_pending, NULL) != NULL;
}

static void add_if_blocking(gpointer key, gpointer value, gpointer data)
{
    GxStream *stream = key, *legacy = data;
    if (stream->gpu == legacy->gpu && !stream->logged.is_non_blocking)
        gx_work_set_add(legacy->earlier, stream->earlier);
}

GxWorkSet *gx_stream_earlier_work(GxStream *stream)
{
    if (gx_stream_is_legacy(stream))
        g_hash_table_foreach(busy_streams, add_if_blocking, stream);
    else if (!stream->logged.is_non_blocking)
        gx_work_set_add(stream->earlier, default_stream(stream->gpu, FALSE)->earlier);
    g_hash_table_add(busy_streams, stream);
    return stream->earlier;
}

GxWorkId gx_stream_add_work(GxStream *stream)
{
    static guint64 last_number;
    last_number++;
    g_hash_table_insert(gx_stream_earlier_work(stream), stream, GSIZE_TO_POINTER(last_number));
    return (GxWorkId){stream, last_number};
}

static void mark_waited(gpointer key, gpointer number, gpointer unused)
{
    GxStream *stream = key;
    stream->waited = MAX(stream->waited, GPOINTER_TO_SIZE(number));
}

/* Drops the complete work from a stream's set, and returns whether nothing is left. */
static gboolean drop_complete_work(gpointer key, gpointer value, gpointer unused)
{
    GxStream *stream = key;
    g_hash_table_foreach_remove(stream->earlier, is_complete, NULL);
    return g_hash_table_size(stream->earlier) == 0;
}

void gx_work_set_complete(GxWorkSet *set)
{
    if (!gx_work_set_is_pending(set))
        return;
    g_hash_table_foreach(set, mark_waited, NULL);
    g_hash_table_foreach_remove(busy_streams, drop_complete_work, NULL);
    for (GSList *each = wait_hooks; each; each = each->next)
        ((void (*)(void))each->data)();
}

void gx_streams_complete(const GxGpu *gpu)
{
    g_autoptr(GHashTable) set = gx_work_set_new();
    g_autoptr(GList) streams = busy_streams ? g_hash_table_get_keys(busy_streams) : NULL;
    for (GList *each = streams; each; each = each->next) {
        GxStream *stream = each->data;
        if (stream->gpu == gpu)
            gx_work_set_add(set, stream->earlier);
    }
    gx_work_set_complete(set);
}

void gx_work_add_wait_hook(void (*hook)(void))
{
    wait_hooks = g_slist_append(wait_hooks, (gpointer)hook);
}
