#include "cudart/streams/capture.h"

#include "cudart/base/findings.h"

#include <glib/gi18n.h>

static GSList *captures;

static void join(GxStream *stream, GxCapture *capture)
{
    stream->capture = capture;
    stream->last_nodes = g_ptr_array_new();
    g_ptr_array_add(capture->streams, stream);
}

void gx_capture_begin(GxStream *stream)
{
    static guint64 last_id;
    GxCapture *capture = g_new(GxCapture, 1);
    *capture = (GxCapture){.id = ++last_id, .graph = gx_graph_new(), .streams = g_ptr_array_new()};
    captures = g_slist_prepend(captures, capture);
    join(stream, capture);
}

/* Returns whether every node comes before the end of this stream. */
static gboolean is_joined(const GxStream *stream)
{
    GPtrArray *nodes = stream->capture->graph->nodes;
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    GX_FOR_PTRS (GxGraphNode, node, stream->last_nodes)
        g_hash_table_add(followed, node);
    GX_FOR_PTRS (GxGraphNode, node, nodes)
        GX_FOR_PTRS (GxGraphNode, dependency, node->dependencies)
            g_hash_table_add(followed, dependency);
    return g_hash_table_size(followed) == nodes->len;
}

GxGraph *gx_capture_end(GxCall *call, GxStream *stream)
{
    GxCapture *capture = stream->capture;
    if (!capture || capture->streams->pdata[0] != stream) {
        gx_call_return(call, capture ? cudaErrorStreamCaptureUnmatched : cudaErrorIllegalState);
        return NULL;
    }
    cudaError_t error = capture->is_invalid ? cudaErrorStreamCaptureInvalidated
                        : is_joined(stream) ? cudaSuccess
                                            : cudaErrorStreamCaptureUnjoined;
    GX_FOR_PTRS (GxStream, each, capture->streams) {
        each->capture = NULL;
        g_clear_pointer(&each->last_nodes, g_ptr_array_unref);
    }
    GxGraph *graph = capture->graph;
    captures = g_slist_remove(captures, capture);
    g_ptr_array_unref(capture->streams);
    g_free(capture);
    if (gx_call_return(call, error))
        g_clear_pointer(&graph, gx_graph_free);
    return graph;
}

cudaError_t gx_capture_add(GxCall *call, GxStream *stream, enum cudaGraphNodeType kind,
                           GPtrArray *steps)
{
    GxGraphNode *node = gx_graph_add_node(stream->capture->graph, kind, steps);
    g_ptr_array_extend(node->dependencies, stream->last_nodes, NULL, NULL);
    g_ptr_array_set_size(stream->last_nodes, 0);
    g_ptr_array_add(stream->last_nodes, node);
    return gx_call_return(call, stream->capture->is_invalid ? cudaErrorStreamCaptureInvalidated
                                                            : cudaSuccess);
}

GxCapture *gx_capture_find(guint64 id)
{
    for (GSList *each = captures; each; each = each->next)
        if (((GxCapture *)each->data)->id == id)
            return each->data;
    return NULL;
}

cudaError_t gx_capture_invalidate(GxCall *call, GxCapture *capture, cudaError_t error)
{
    capture->is_invalid = TRUE;
    gx_report_remark(call->site,
                     _("%s is not allowed here while a stream is being captured, and fails with "
                       "%s. Move it before cudaStreamBeginCapture or after cudaStreamEndCapture."),
                     call->name, gx_cuda_error_name(error));
    return gx_call_return_explained(call, error);
}

cudaError_t gx_capture_wait(GxCall *call, GxStream *stream, GxCapture *capture, GPtrArray *nodes)
{
    if (gx_stream_is_legacy(stream))
        return gx_capture_invalidate(call, capture, cudaErrorStreamCaptureImplicit);
    if (stream->capture && stream->capture != capture)
        return gx_capture_invalidate(call, stream->capture, cudaErrorStreamCaptureMerge);
    if (!stream->capture)
        join(stream, capture);
    GX_FOR_PTRS (GxGraphNode, node, nodes)
        if (!g_ptr_array_find(stream->last_nodes, node, NULL))
            g_ptr_array_add(stream->last_nodes, node);
    return cudaSuccess;
}

/* Returns a capture that has a stream on this GPU, or NULL. */
static GxCapture *find_on_gpu(const GxGpu *gpu, gboolean only_blocking)
{
    for (GSList *each = captures; each; each = each->next)
        GX_FOR_PTRS (GxStream, stream, ((GxCapture *)each->data)->streams)
            if (stream->gpu == gpu && !(only_blocking && stream->logged.is_non_blocking))
                return each->data;
    return NULL;
}

cudaError_t gx_capture_check_stream(GxCall *call, GxStream *stream)
{
    if (stream->capture)
        return gx_capture_invalidate(call, stream->capture, cudaErrorStreamCaptureUnsupported);
    GxCapture *capture = gx_stream_is_legacy(stream) ? find_on_gpu(stream->gpu, TRUE) : NULL;
    return capture ? gx_capture_invalidate(call, capture, cudaErrorStreamCaptureImplicit)
                   : cudaSuccess;
}

cudaError_t gx_capture_check_gpu(GxCall *call, const GxGpu *gpu)
{
    GxCapture *capture = find_on_gpu(gpu, FALSE);
    return capture ? gx_capture_invalidate(call, capture, cudaErrorStreamCaptureUnsupported)
                   : cudaSuccess;
}
