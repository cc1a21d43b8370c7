#include "cudart/streams/event.h"

#include "cudart/base/findings.h"
#include "cudart/clock/call-log.h"
#include "cudart/streams/capture.h"
#include "cudart/streams/work.h"

#include <glib/gi18n.h>

static GHashTable *all_events;

GxCudaEvent *gx_event_new(GxGpu *gpu, unsigned flags)
{
    if (!all_events)
        all_events = g_hash_table_new(NULL, NULL);
    GxCudaEvent *event = g_new(GxCudaEvent, 1);
    *event = (GxCudaEvent){.gpu = gpu, .flags = flags, .earlier = gx_work_set_new()};
    g_hash_table_add(all_events, event);
    return event;
}

void gx_event_destroy(GxCudaEvent *event, GxCallSite site)
{
    event->is_destroyed = TRUE;
    event->destroyed_at = site;
    g_clear_pointer(&event->earlier, g_hash_table_unref);
    g_clear_pointer(&event->nodes, g_ptr_array_unref);
}

void gx_events_reset(const GxGpu *gpu, GxCallSite site)
{
    g_autoptr(GList) events = all_events ? g_hash_table_get_keys(all_events) : NULL;
    for (GList *each = events; each; each = each->next) {
        GxCudaEvent *event = each->data;
        if (event->gpu == gpu && !event->is_destroyed)
            gx_event_destroy(event, site);
    }
}

GxCudaEvent *gx_event_find(GxCall *call, cudaEvent_t handle)
{
    GxCudaEvent *event = all_events ? g_hash_table_lookup(all_events, handle) : NULL;
    if (event && !event->is_destroyed)
        return event;
    if (event)
        gx_report_finding(GX_FINDING_INVALID_HANDLE, call->site,
                          _("This event has already been destroyed, on line %d. Destroy an event "
                            "only once, and after its last use."),
                          event->destroyed_at.line);
    else
        gx_report_finding(GX_FINDING_INVALID_HANDLE, call->site,
                          _("This event has never been created. Call cudaEventCreate before using "
                            "it."));
    gx_call_return_explained(call, cudaErrorInvalidResourceHandle);
    return NULL;
}

/* In these two, the data is the event's handle. A graph can outlive the event. */

static cudaError_t run_record(const GxWorkRun *run, void *data)
{
    GxCudaEvent *event = gx_event_find(run->call, *(cudaEvent_t *)data);
    if (event) {
        event->capture = 0;
        event->logged = gx_call_log_event(run->stream->logged);
        g_hash_table_remove_all(event->earlier);
        gx_work_set_add(event->earlier, gx_stream_earlier_work(run->stream));
    }
    return cudaSuccess;
}

static cudaError_t run_wait(const GxWorkRun *run, void *data)
{
    GxCudaEvent *event = gx_event_find(run->call, *(cudaEvent_t *)data);
    if (event && event->logged) {
        gx_call_log_stream_waits(run->stream->logged, event->logged);
        gx_work_set_add(gx_stream_earlier_work(run->stream), event->earlier);
    }
    return cudaSuccess;
}

cudaError_t gx_event_record(GxCall *call, GxCudaEvent *event, cudaStream_t handle,
                            gboolean is_external)
{
    GxStream *stream = gx_stream_find(call, handle);
    if (!stream)
        return call->error;
    if (stream->gpu != event->gpu)
        return gx_call_return(call, cudaErrorInvalidResourceHandle);
    if (stream->capture && !is_external) {
        event->capture = stream->capture->id;
        g_clear_pointer(&event->nodes, g_ptr_array_unref);
        event->nodes = g_ptr_array_copy(stream->last_nodes, NULL, NULL);
        return cudaSuccess;
    }
    GxWork work = {.kind = cudaGraphNodeTypeEventRecord,
                   .run = run_record,
                   .data = (void *)&event,
                   .size = sizeof(cudaEvent_t)};
    return gx_stream_submit(call, handle, &work);
}

cudaError_t gx_event_wait_in_stream(GxCall *call, GxCudaEvent *event, cudaStream_t handle,
                                    gboolean is_external)
{
    GxStream *stream = gx_stream_find(call, handle);
    if (!stream)
        return call->error;
    GxCapture *capture = gx_capture_find(event->capture);
    if (capture && !is_external)
        return gx_capture_wait(call, stream, capture, event->nodes);
    if (stream->capture && !is_external)
        return event->logged
                   ? gx_capture_invalidate(call, stream->capture, cudaErrorStreamCaptureIsolation)
                   : cudaSuccess;
    GxWork work = {.kind = cudaGraphNodeTypeWaitEvent,
                   .run = run_wait,
                   .data = (void *)&event,
                   .size = sizeof(cudaEvent_t)};
    return gx_stream_submit(call, handle, &work);
}

cudaError_t gx_event_synchronize(GxCall *call, GxCudaEvent *event)
{
    GxCapture *capture = gx_capture_find(event->capture);
    if (capture)
        return gx_capture_invalidate(call, capture, cudaErrorCapturedEvent);
    if (event->logged)
        gx_call_log_wait_for_event(event->logged);
    gx_work_set_complete(event->earlier);
    return gx_gpu_return_fault(call, event->gpu);
}
