/* The calls for events. All that a kernel submits runs in order, so its events do nothing. */
#include "cudart/base/findings.h"
#include "cudart/clock/call-log.h"
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/streams/event.h"
#include "cudart/streams/work.h"

#include <glib/gi18n.h>

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    GX_GPU_CALL(call);
    if (flags & ~(unsigned)(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess))
        return gx_call_return(&call, cudaErrorInvalidValue);
    return GX_CALL_RESULT(&call, event,
                          call.in_kernel ? NULL : (cudaEvent_t)gx_event_new(call.gpu, flags));
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    GX_CALL(call);
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t handle)
{
    GX_GPU_CALL(call);
    GxCudaEvent *event = call.in_kernel ? NULL : gx_event_find(&call, handle);
    if (event)
        gx_event_destroy(event, call.site);
    return call.error;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t stream, unsigned flags)
{
    GX_GPU_CALL(call);
    if (flags > cudaEventRecordExternal)
        return gx_call_return(&call, cudaErrorInvalidValue);
    GxCudaEvent *event = call.in_kernel ? NULL : gx_event_find(&call, handle);
    return event ? gx_event_record(&call, event, stream, flags != 0) : call.error;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    GX_CALL(call);
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t handle, unsigned flags)
{
    GX_GPU_CALL(call);
    if (flags > cudaEventWaitExternal)
        return gx_call_return(&call, cudaErrorInvalidValue);
    GxCudaEvent *event = call.in_kernel ? NULL : gx_event_find(&call, handle);
    return event ? gx_event_wait_in_stream(&call, event, stream, flags != 0) : call.error;
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle)
{
    GX_GPU_CALL(call);
    GxCudaEvent *event = gx_event_find(&call, handle);
    return event ? gx_event_synchronize(&call, event) : call.error;
}

/* The work has run, so the answer is always that it is done. */
cudaError_t cudaEventQuery(cudaEvent_t event)
{
    GX_CALL(call);
    return cudaEventSynchronize(event);
}

static gboolean has_time(const GxCudaEvent *event)
{
    return event->logged && !(event->flags & cudaEventDisableTiming);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start_handle, cudaEvent_t end_handle)
{
    GX_GPU_CALL(call);
    if (!ms)
        return gx_call_return(&call, cudaErrorInvalidValue);
    GxCudaEvent *start = gx_event_find(&call, start_handle);
    GxCudaEvent *end = start ? gx_event_find(&call, end_handle) : NULL;
    if (!end || gx_gpu_return_fault(&call, end->gpu))
        return call.error;
    if (!has_time(start) || !has_time(end) || start->gpu != end->gpu) {
        gx_report_remark(call.site,
                         _("cudaEventElapsedTime fails with cudaErrorInvalidResourceHandle. Both "
                           "events must have been recorded, on one device, and created without "
                           "cudaEventDisableTiming."));
        return gx_call_return_explained(&call, cudaErrorInvalidResourceHandle);
    }
    if (gx_work_set_is_pending(end->earlier))
        gx_report_finding(GX_FINDING_TIMER_WITHOUT_WAIT, call.site,
                          _("The host has not waited for the second event. If the GPU has not "
                            "reached it yet, cudaEventElapsedTime fails with cudaErrorNotReady and "
                            "gives no time. Call cudaEventSynchronize on that event first."));
    if (gx_event_synchronize(&call, start) || gx_event_synchronize(&call, end))
        return call.error;
    *ms = (float)gx_call_log_elapsed_ms(start->logged, end->logged);
    return cudaSuccess;
}
