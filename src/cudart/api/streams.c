/* The calls for streams, their capture, and host functions. */
#include "cudart/clock/call-log.h"
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/streams/capture.h"
#include "cudart/streams/work.h"

/* A lower number is a higher priority, and the lowest priority is 0. */
#define GREATEST_PRIORITY (-5)

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *handle, unsigned flags, int priority)
{
    GX_GPU_CALL(call);
    if (!handle || flags > cudaStreamNonBlocking)
        return gx_call_return(&call, cudaErrorInvalidValue);
    /* All that kernels submit runs in order, so their streams need not be told apart. */
    if (call.in_kernel)
        return GX_CALL_RESULT(&call, handle, cudaStreamFireAndForget);
    GxStream *stream = gx_stream_new(call.gpu, flags == cudaStreamNonBlocking);
    stream->priority = CLAMP(priority, GREATEST_PRIORITY, 0);
    *handle = (cudaStream_t)stream;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    GX_CALL(call);
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    GX_CALL(call);
    return cudaStreamCreateWithPriority(stream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle)
{
    GX_GPU_CALL(call);
    GxStream *stream = call.in_kernel ? NULL : gx_stream_find(&call, handle);
    if (!stream)
        return call.error;
    if (stream->is_default)
        return gx_call_return(&call, cudaErrorInvalidResourceHandle);
    stream->is_destroyed = TRUE;
    stream->destroyed_at = call.site;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    GX_GPU_CALL(call);
    if (least)
        *least = 0;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int *priority)
{
    GX_GPU_CALL(call);
    const GxStream *stream = gx_stream_find(&call, handle);
    return stream ? GX_CALL_RESULT(&call, priority, stream->priority) : call.error;
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned *flags)
{
    GX_GPU_CALL(call);
    const GxStream *stream = gx_stream_find(&call, handle);
    return stream ? GX_CALL_RESULT(&call, flags, stream->logged.is_non_blocking) : call.error;
}

cudaError_t cudaStreamGetId(cudaStream_t handle, unsigned long long *id)
{
    GX_GPU_CALL(call);
    const GxStream *stream = gx_stream_find(&call, handle);
    return stream ? GX_CALL_RESULT(&call, id, stream->logged.id) : call.error;
}

cudaError_t cudaStreamGetDevice(cudaStream_t handle, int *device)
{
    GX_GPU_CALL(call);
    const GxStream *stream = gx_stream_find(&call, handle);
    return stream ? GX_CALL_RESULT(&call, device, stream->gpu->index) : call.error;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t handle, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value)
{
    GX_GPU_CALL(call);
    GxStream *stream = gx_stream_find(&call, handle);
    if (!stream)
        return call.error;
    if (value && attribute == cudaLaunchAttributeAccessPolicyWindow)
        stream->window = value->accessPolicyWindow;
    else if (value && attribute == cudaLaunchAttributePriority)
        stream->priority = CLAMP(value->priority, GREATEST_PRIORITY, 0);
    else
        return gx_call_return(&call, cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t handle, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue *value)
{
    GX_GPU_CALL(call);
    const GxStream *stream = gx_stream_find(&call, handle);
    if (!stream)
        return call.error;
    if (value && attribute == cudaLaunchAttributeAccessPolicyWindow)
        value->accessPolicyWindow = stream->window;
    else if (value && attribute == cudaLaunchAttributePriority)
        value->priority = stream->priority;
    else
        return gx_call_return(&call, cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return gx_stream_synchronize(&call, stream);
}

/* The work has run, so the answer is always that it is done. */
cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return gx_stream_synchronize(&call, stream);
}

/* One of `function` and `callback` is set. */
typedef struct {
    cudaHostFn_t function;
    cudaStreamCallback_t callback;
    cudaStream_t stream;
    void *data;
} HostFunction;

static cudaError_t run_host_function(const GxWorkRun *run, void *data)
{
    const HostFunction *host = data;
    /* The function may use all that its stream has produced. */
    gx_work_set_complete(gx_stream_earlier_work(run->stream));
    gx_call_log_work(run->stream->logged, &(GxLoggedWork){.kind = GX_WORK_HOST_FUNCTION});
    if (host->function)
        host->function(host->data);
    else
        host->callback(host->stream, cudaSuccess, host->data);
    gx_call_log_work_done();
    return cudaSuccess;
}

static cudaError_t submit_host_function(GxCall *call, HostFunction host)
{
    if (!host.function && !host.callback)
        return gx_call_return(call, cudaErrorInvalidValue);
    GxWork work = {.kind = cudaGraphNodeTypeHost,
                   .run = run_host_function,
                   .data = &host,
                   .size = sizeof host};
    return gx_stream_submit(call, host.stream, &work);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *userData)
{
    GX_GPU_CALL(call);
    return submit_host_function(
        &call, (HostFunction){.function = function, .stream = stream, .data = userData});
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags)
{
    GX_GPU_CALL(call);
    if (flags)
        return gx_call_return(&call, cudaErrorInvalidValue);
    GxStream *stream = gx_stream_find(&call, handle);
    if (!stream || gx_capture_check_stream(&call, stream))
        return call.error;
    /* Unlike a host function, a callback is told of a fault. */
    if (callback && stream->gpu->fault) {
        gx_streams_complete(stream->gpu);
        callback(handle, stream->gpu->fault, userData);
        return cudaSuccess;
    }
    return submit_host_function(
        &call, (HostFunction){.callback = callback, .stream = handle, .data = userData});
}

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, enum cudaStreamCaptureMode mode)
{
    GX_GPU_CALL(call);
    GxStream *stream = gx_stream_find(&call, handle);
    if (!stream)
        return call.error;
    if ((unsigned)mode > cudaStreamCaptureModeRelaxed)
        return gx_call_return(&call, cudaErrorInvalidValue);
    if (gx_stream_is_legacy(stream))
        return gx_call_return(&call, cudaErrorStreamCaptureUnsupported);
    if (stream->capture)
        return gx_call_return(&call, cudaErrorIllegalState);
    gx_capture_begin(stream);
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *graph)
{
    GX_GPU_CALL(call);
    if (!graph)
        return gx_call_return(&call, cudaErrorInvalidValue);
    GxStream *stream = gx_stream_find(&call, handle);
    if (stream)
        *graph = (cudaGraph_t)gx_capture_end(&call, stream);
    return call.error;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, enum cudaStreamCaptureStatus *status)
{
    GX_GPU_CALL(call);
    const GxStream *stream = gx_stream_find(&call, handle);
    if (!stream)
        return call.error;
    return GX_CALL_RESULT(&call, status,
                          !stream->capture              ? cudaStreamCaptureStatusNone
                          : stream->capture->is_invalid ? cudaStreamCaptureStatusInvalidated
                                                        : cudaStreamCaptureStatusActive);
}
