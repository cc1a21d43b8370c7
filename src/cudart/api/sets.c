#include "cudart/api/sets.h"

#include "cudart/clock/call-log.h"
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/memory/bulk-memory.h"
#include "cudart/memory/device-access.h"
#include "cudart/memory/migration.h"
#include "cudart/memory/range-checks.h"
#include "cudart/streams/work.h"

typedef struct {
    GxRows to;
    GxBulkExtent extent;
    guint32 value;
    unsigned value_bytes;
    gboolean is_async;
} Set;

static GxMemoryRange range_of(const Set *set)
{
    return (GxMemoryRange){.start = set->to.start,
                           .bytes = gx_rows_span(&set->to, &set->extent),
                           .is_destination = TRUE};
}

static cudaError_t run_set(const GxWorkRun *run, void *data)
{
    const Set *set = data;
    GxMemoryRange range = range_of(set);
    if (run->in_graph && !gx_range_check_still_allocated(&range, run->site, run->name))
        return cudaErrorIllegalAddress;
    GxAllocation *to = gx_allocation_at(range.start);
    GxLoggedWork logged = {
        .kind = GX_WORK_SET,
        .bytes = (double)(set->extent.width * set->extent.height * set->extent.depth)};
    gx_call_log_work(run->stream->logged, &logged);
    gx_cuda_begin_device_access();
    if (to)
        gx_device_access_open_allocation(to);
    /* New memory holds zeros, and takes no room until it is written. */
    if (!to || set->value != 0 || !gx_allocation_is_unwritten(to))
        gx_bulk_fill(&set->to, set->value, set->value_bytes, &set->extent, run->site);
    if (to) {
        gx_allocation_mark_written(to, range.start, range.bytes);
        gx_migration_note_device_write(to);
    }
    gx_cuda_end_device_access();
    gx_call_log_work_done();
    return cudaSuccess;
}

static cudaError_t submit(GxCall *call, Set set, cudaStream_t stream)
{
    const GxBulkExtent *extent = &set.extent;
    if (extent->width == 0 || extent->height == 0 || extent->depth == 0)
        return cudaSuccess;
    if (extent->width > set.to.pitch && (extent->height > 1 || extent->depth > 1))
        return gx_call_return(call, cudaErrorInvalidValue);
    GxMemoryRange range = range_of(&set);
    if (!call->in_kernel && !gx_range_check_set(call, &range))
        return gx_call_return_explained(call, cudaErrorInvalidValue);

    /* Only a set of memory that the host can see makes it wait. */
    gboolean waits = !set.is_async && !call->in_kernel &&
                     gx_allocation_is_host_accessible(gx_allocation_at(range.start));
    GxWork work = {
        .kind = cudaGraphNodeTypeMemset, .run = run_set, .data = &set, .size = sizeof set};
    cudaError_t error = gx_stream_submit(call, stream, &work);
    return error || !waits ? error : gx_stream_synchronize(call, stream);
}

static Set set_2d(void *pointer, gsize pitch, int value, gsize width, gsize height,
                  gboolean is_async)
{
    return (Set){.to = {.start = pointer, .pitch = pitch},
                 .extent = {.width = width, .height = height, .depth = 1},
                 .value = (guint8)value,
                 .value_bytes = 1,
                 .is_async = is_async};
}

static Set set_3d(struct cudaPitchedPtr pointer, int value, struct cudaExtent extent,
                  gboolean is_async)
{
    Set set = set_2d(pointer.ptr, pointer.pitch, value, extent.width, extent.height, is_async);
    set.to.slice_pitch = pointer.pitch * pointer.ysize;
    set.extent.depth = extent.depth;
    return set;
}

cudaError_t cudaMemset(void *pointer, int value, size_t bytes)
{
    GX_GPU_CALL(call);
    return submit(&call, set_2d(pointer, bytes, value, bytes, 1, FALSE), NULL);
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t bytes, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return submit(&call, set_2d(pointer, bytes, value, bytes, 1, TRUE), stream);
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height)
{
    GX_GPU_CALL(call);
    return submit(&call, set_2d(pointer, pitch, value, width, height, FALSE), NULL);
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return submit(&call, set_2d(pointer, pitch, value, width, height, TRUE), stream);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pointer, int value, struct cudaExtent extent)
{
    GX_GPU_CALL(call);
    return submit(&call, set_3d(pointer, value, extent, FALSE), NULL);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pointer, int value, struct cudaExtent extent,
                              cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return submit(&call, set_3d(pointer, value, extent, TRUE), stream);
}

cudaError_t gx_memset_elements_async(const struct cudaMemsetParams *given, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    unsigned size = given ? given->elementSize : 0;
    if (size != 1 && size != 2 && size != 4)
        return gx_call_return(&call, cudaErrorInvalidValue);
    Set set = set_2d(given->dst, given->pitch, 0, given->width * size, given->height, TRUE);
    set.value = given->value;
    set.value_bytes = size;
    return submit(&call, set, stream);
}
