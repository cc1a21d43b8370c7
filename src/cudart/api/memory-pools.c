/* Stream-ordered allocation. Work runs at once, so memory is allocated and freed at once too. A
 * pool only counts its bytes, and keeps none that are not in use. */
#include "common/util/for-each.h"
#include "cudart/api/allocation.h"
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/streams/work.h"

#define N_REUSE_POLICIES 3

/* It lasts as long as the program, since its allocations may outlive it. */
typedef struct CUmemPoolHandle_st {
    int device;
    gboolean is_default, is_current, is_destroyed;
    guint64 max_bytes; /* or 0 */
    GxPoolUse use;
    guint64 release_threshold;
    int forbids_reuse[N_REUSE_POLICIES];
} Pool;

static GPtrArray *pools;

static Pool *new_pool(Pool model)
{
    if (!pools)
        pools = g_ptr_array_new();
    Pool *pool = g_memdup2(&model, sizeof model);
    g_ptr_array_add(pools, pool);
    return pool;
}

static gboolean is_pool(const Pool *pool)
{
    return pools && g_ptr_array_find(pools, pool, NULL) && !pool->is_destroyed;
}

static Pool *default_pool(int device)
{
    if (pools)
        GX_FOR_PTRS (Pool, pool, pools)
            if (pool->device == device && pool->is_default)
                return pool;
    return new_pool((Pool){.device = device, .is_default = TRUE});
}

static Pool *current_pool(int device)
{
    Pool *current = default_pool(device);
    GX_FOR_PTRS (Pool, pool, pools)
        if (pool->device == device && pool->is_current && !pool->is_destroyed)
            current = pool;
    return current;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    GX_GPU_CALL(call);
    if (!pool || !gx_gpu(device))
        return gx_call_return(&call, pool ? cudaErrorInvalidDevice : cudaErrorInvalidValue);
    *pool = default_pool(device);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    GX_GPU_CALL(call);
    if (!pool || !gx_gpu(device))
        return gx_call_return(&call, cudaErrorInvalidValue);
    *pool = current_pool(device);
    return cudaSuccess;
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool)
{
    GX_GPU_CALL(call);
    if (!is_pool(pool) || pool->device != device)
        return gx_call_return(&call, cudaErrorInvalidValue);
    current_pool(device)->is_current = FALSE;
    pool->is_current = TRUE;
    return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    GX_GPU_CALL(call);
    if (!pool || !properties || properties->allocType != cudaMemAllocationTypePinned)
        return gx_call_return(&call, cudaErrorInvalidValue);
    if (properties->location.type != cudaMemLocationTypeDevice)
        return gx_call_return(&call, cudaErrorNotSupported);
    if (!gx_gpu(properties->location.id))
        return gx_call_return(&call, cudaErrorInvalidValue);
    *pool = new_pool((Pool){.device = properties->location.id, .max_bytes = properties->maxSize});
    return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    GX_GPU_CALL(call);
    if (!is_pool(pool) || pool->is_default)
        return gx_call_return(&call, cudaErrorInvalidValue);
    pool->is_destroyed = TRUE;
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    GX_GPU_CALL(call);
    if (!is_pool(pool) || !value)
        return gx_call_return(&call, cudaErrorInvalidValue);
    gboolean is_high_mark =
        attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    if (attribute >= 1 && attribute <= N_REUSE_POLICIES)
        pool->forbids_reuse[attribute - 1] = !*(int *)value;
    else if (attribute == cudaMemPoolAttrReleaseThreshold)
        pool->release_threshold = *(guint64 *)value;
    else if (is_high_mark && *(guint64 *)value == 0)
        pool->use.most_bytes = pool->use.bytes;
    else
        return gx_call_return(&call, cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    GX_GPU_CALL(call);
    if (!is_pool(pool) || !value || attribute < 1 || attribute > cudaMemPoolAttrUsedMemHigh)
        return gx_call_return(&call, cudaErrorInvalidValue);
    if (attribute <= N_REUSE_POLICIES)
        *(int *)value = !pool->forbids_reuse[attribute - 1];
    else if (attribute == cudaMemPoolAttrReleaseThreshold)
        *(guint64 *)value = pool->release_threshold;
    else if (attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh)
        *(guint64 *)value = pool->use.most_bytes;
    else
        *(guint64 *)value = pool->use.bytes;
    return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytesToKeep)
{
    GX_GPU_CALL(call);
    return gx_call_return(&call, is_pool(pool) ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    GX_GPU_CALL(call);
    if (!gx_stream_find(&call, stream))
        return call.error;
    if (!is_pool(pool))
        return gx_call_return(&call, cudaErrorInvalidValue);
    if (pool->max_bytes > 0 && bytes > pool->max_bytes - pool->use.bytes)
        return gx_call_return(&call, cudaErrorMemoryAllocation);
    GxAllocation model = {.kind = GX_ALLOCATION_DEVICE,
                          .bytes = bytes,
                          .device = pool->device,
                          .pool = &pool->use,
                          .is_in_graph = gx_stream_is_capturing(stream)};
    return gx_allocate(&call, pointer, model);
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    const GxStream *found = gx_stream_find(&call, stream);
    if (!found)
        return call.error;
    return cudaMallocFromPoolAsync(pointer, bytes, current_pool(found->gpu->index), stream);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    if (!pointer)
        return cudaSuccess;
    GxAllocation *allocation =
        gx_stream_find(&call, stream) ? gx_find_to_free(&call, pointer, FALSE) : NULL;
    if (!allocation)
        return call.error;
    if (allocation->is_in_graph)
        return cudaSuccess;
    if (gx_stream_is_capturing(stream))
        return gx_call_return(&call, cudaErrorInvalidValue);
    gx_allocation_free(allocation, call.site);
    return cudaSuccess;
}
