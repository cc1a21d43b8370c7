#include "cudart/streams/work.h"

#include "cudart/clock/call-log.h"
#include "cudart/streams/capture.h"
#include "cudart/streams/child-work.h"

static void run_work(GxWorkRun run, const GxWork *work)
{
    GxGpu *gpu = run.stream->gpu;
    if (gpu->fault)
        return;
    /* An event takes no time, so there is nothing to wait for. */
    if (work->kind != cudaGraphNodeTypeEventRecord && work->kind != cudaGraphNodeTypeWaitEvent)
        run.id = gx_stream_add_work(run.stream);
    cudaError_t fault = work->run(&run, work->data);
    if (fault)
        gpu->fault = fault;
}

cudaError_t gx_stream_submit(GxCall *call, cudaStream_t handle, const GxWork *work)
{
    if (call->in_kernel) {
        gx_child_work_add(call, handle, work);
        return cudaSuccess;
    }
    GxStream *stream = gx_stream_find(call, handle);
    if (stream && stream->capture) {
        GPtrArray *steps = gx_graph_steps_new();
        g_ptr_array_add(steps, gx_saved_work_new(call, work));
        return gx_capture_add(call, stream, work->kind, steps);
    }
    if (!stream || gx_capture_check_stream(call, stream))
        return call->error;
    run_work((GxWorkRun){.call = call, .name = call->name, .site = call->site, .stream = stream},
             work);
    return cudaSuccess;
}

cudaError_t gx_stream_submit_steps(GxCall *call, cudaStream_t handle, GPtrArray *steps)
{
    GxStream *stream = gx_stream_find(call, handle);
    if (stream && stream->capture)
        return gx_capture_add(call, stream, cudaGraphNodeTypeGraph, g_ptr_array_ref(steps));
    if (!stream || gx_capture_check_stream(call, stream))
        return call->error;
    GX_FOR_PTRS (GxSavedWork, step, steps)
        run_work((GxWorkRun){.call = call,
                             .name = step->name,
                             .site = step->site,
                             .stream = stream,
                             .in_graph = TRUE},
                 &step->work);
    return cudaSuccess;
}

cudaError_t gx_gpu_return_fault(GxCall *call, GxGpu *gpu)
{
    if (gpu->fault)
        gx_streams_complete(gpu);
    gpu->sticky_error = gpu->fault;
    return gx_call_return_explained(call, gpu->fault);
}

cudaError_t gx_stream_synchronize(GxCall *call, cudaStream_t handle)
{
    if (call->in_kernel)
        return gx_call_return(call, cudaErrorNotSupported);
    GxStream *stream = gx_stream_find(call, handle);
    if (!stream || gx_capture_check_stream(call, stream))
        return call->error;
    gx_call_log_wait_for_stream(stream->logged);
    gx_work_set_complete(gx_stream_earlier_work(stream));
    return gx_gpu_return_fault(call, stream->gpu);
}

cudaError_t gx_gpu_synchronize(GxCall *call, GxGpu *gpu)
{
    if (call->in_kernel)
        return gx_call_return(call, cudaErrorNotSupported);
    if (gx_capture_check_gpu(call, gpu))
        return call->error;
    gx_call_log_wait_for_device(gpu->index);
    gx_streams_complete(gpu);
    return gx_gpu_return_fault(call, gpu);
}

gboolean gx_stream_is_capturing(cudaStream_t handle)
{
    GX_CALL(call);
    const GxStream *stream = gx_stream_find(&call, handle);
    return stream && stream->capture;
}
