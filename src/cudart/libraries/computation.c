#include "cudart/libraries/computation.h"

#include "cudart/base/findings.h"
#include "cudart/clock/call-log.h"
#include "cudart/memory/device-access.h"

#include <glib/gi18n.h>

void gx_computation_add(GxComputation *computation, GxComputationArray array)
{
    g_assert(computation->n_arrays < (int)G_N_ELEMENTS(computation->arrays));
    computation->arrays[computation->n_arrays++] = array;
    computation->bytes += (double)array.bytes;
}

gboolean gx_computation_use(GxComputationRun *run, GxComputationArray array)
{
    const GxWorkRun *work = run->work;
    if (array.bytes == 0)
        return TRUE;
    if (!gx_device_range_check(array.start, array.bytes, work->stream->gpu->index, work->site,
                               work->name, array.name)) {
        /* A GPU seldom notices an access that is just beyond an allocation. */
        if (!gx_allocation_near(array.start))
            run->fault = cudaErrorIllegalAddress;
        return FALSE;
    }
    gx_device_access_open(array.start, array.is_written ? GX_ACCESS_WRITE : GX_ACCESS_READ);
    return TRUE;
}

static cudaError_t run_computation(const GxWorkRun *work, void *data)
{
    GxComputation *computation = data;
    GxComputationRun run = {.work = work};
    GxLoggedWorkKind kind = computation->as_copy ? computation->as_copy : GX_WORK_LIBRARY;
    gx_call_log_work(work->stream->logged, &(GxLoggedWork){.kind = kind,
                                                           .flags = computation->flags,
                                                           .name = work->name,
                                                           .bytes = computation->bytes,
                                                           .flops = computation->flops});
    gx_cuda_begin_device_access();
    gboolean is_usable = TRUE;
    for (int i = 0; is_usable && i < computation->n_arrays; i++)
        is_usable = gx_computation_use(&run, computation->arrays[i]);
    if (is_usable)
        computation->compute(computation, &run);
    gx_cuda_end_device_access();
    gx_call_log_work_done();
    return run.fault;
}

gboolean gx_computation_submit(GxCall *call, cudaStream_t stream, GxComputation *computation,
                               gsize size)
{
    GxWork work = {
        .kind = cudaGraphNodeTypeKernel, .run = run_computation, .data = computation, .size = size};
    return !call->gpu->sticky_error && gx_stream_submit(call, stream, &work) == cudaSuccess;
}

gboolean gx_computation_check_host_pointer(const GxCall *call, const char *name,
                                           const void *pointer, const char *cure)
{
    const GxAllocation *allocation = gx_allocation_at(pointer);
    if (!allocation || gx_allocation_is_host_accessible(allocation))
        return TRUE;
    /* Translators: a function, its parameter, and a sentence that says what to do. */
    gx_report_finding(GX_FINDING_DEVICE_MEMORY_ON_HOST, call->site,
                      _("%1$s() uses “%2$s” on the host, but it points to device memory. %3$s"),
                      call->name, name, cure);
    return FALSE;
}
