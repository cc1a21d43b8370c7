/* Prefetches of managed memory, and advice on it. Neither changes a result, so they are checked,
 * and a prefetch is logged. */
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/memory/migration.h"
#include "cudart/streams/work.h"

typedef struct {
    const char *start;
    gsize bytes;
    gboolean to_device;
} Prefetch;

static gboolean is_managed(const char *start, gsize bytes)
{
    const GxAllocation *allocation = gx_allocation_at(start);
    return allocation &&
           (allocation->kind == GX_ALLOCATION_MANAGED ||
            allocation->kind == GX_ALLOCATION_MANAGED_VARIABLE) &&
           bytes <= allocation->bytes - (start - allocation->start);
}

static cudaError_t check_location(struct cudaMemLocation location)
{
    if (location.type == cudaMemLocationTypeDevice)
        return gx_gpu(location.id) ? cudaSuccess : cudaErrorInvalidDevice;
    return location.type == cudaMemLocationTypeInvalid ? cudaErrorInvalidValue : cudaSuccess;
}

static cudaError_t run_prefetch(const GxWorkRun *run, void *data)
{
    const Prefetch *prefetch = data;
    GxAllocation *allocation = gx_allocation_at(prefetch->start);
    if (allocation)
        gx_migration_prefetch(allocation, prefetch->bytes, prefetch->to_device, run->stream);
    return cudaSuccess;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, struct cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    if (flags != 0 || bytes == 0 || !is_managed(pointer, bytes))
        return gx_call_return(&call, cudaErrorInvalidValue);
    if (check_location(location))
        return gx_call_return(&call, check_location(location));
    Prefetch prefetch = {
        .start = pointer, .bytes = bytes, .to_device = location.type == cudaMemLocationTypeDevice};
    GxWork work = {.kind = cudaGraphNodeTypeEmpty,
                   .run = run_prefetch,
                   .data = &prefetch,
                   .size = sizeof prefetch};
    return gx_stream_submit(&call, stream, &work);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location)
{
    GX_GPU_CALL(call);
    if (bytes == 0 || !is_managed(pointer, bytes) || advice < cudaMemAdviseSetReadMostly ||
        advice > cudaMemAdviseUnsetAccessedBy)
        return gx_call_return(&call, cudaErrorInvalidValue);
    gboolean has_location =
        advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    return gx_call_return(&call, has_location ? check_location(location) : cudaSuccess);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes,
                                     unsigned flags)
{
    GX_GPU_CALL(call);
    if (!gx_stream_find(&call, stream))
        return call.error;
    gboolean is_known_flag =
        flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle;
    if (!is_known_flag || !is_managed(pointer, bytes))
        return gx_call_return(&call, cudaErrorInvalidValue);
    return cudaSuccess;
}
