/* The calls for a kernel's attributes and its occupancy. */
#include "common/device/warp.h"
#include "cudart/base/call.h"
#include "cudart/base/findings.h"
#include "cudart/base/session.h"
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/launch/kernel-info.h"

#include <glib/gi18n.h>

/* Returns NULL, with an error given to the call, if the function is no kernel. */
static GxKernelInfo *find_info(GxCall *call, const void *function)
{
    const GxCudaKernel *kernel = gx_kernel_of_function(function);
    if (!kernel)
        gx_call_return(call, cudaErrorInvalidDeviceFunction);
    return kernel ? gx_kernel_info(kernel, call->gpu) : NULL;
}

/* The same, for a call whose answer depends on the kernel's registers. */
static const GxKernelInfo *find_assumed_info(GxCall *call, const void *function)
{
    const GxKernelInfo *info = find_info(call, function);
    if (info)
        gx_report_remark(
            call->site,
            _("%s assumes here that each thread uses %d registers and no local "
              "memory. On a GPU, the compiler decides that, so the answer can differ."),
            call->name, GX_ASSUMED_REGISTERS);
    return info;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    GX_GPU_CALL(call);
    if (!attributes)
        return gx_call_return(&call, cudaErrorInvalidValue);
    const GxKernelInfo *info = find_assumed_info(&call, kernel);
    if (!info)
        return call.error;
    int capability = gx_device_capability(gx_session.device);
    *attributes = (struct cudaFuncAttributes){.sharedSizeBytes = (size_t)info->static_shared_bytes,
                                              .maxThreadsPerBlock = (int)info->max_threads,
                                              .numRegs = GX_ASSUMED_REGISTERS,
                                              .ptxVersion = capability,
                                              .binaryVersion = capability,
                                              .maxDynamicSharedSizeBytes =
                                                  (int)info->max_dynamic_shared_bytes,
                                              .preferredShmemCarveout = info->carveout};
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value)
{
    GX_GPU_CALL(call);
    GxKernelInfo *info = find_info(&call, kernel);
    if (!info)
        return call.error;
    gint64 most = gx_device_max_shared_bytes(gx_session.device) - info->static_shared_bytes;
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0 && value <= most)
        info->max_dynamic_shared_bytes = value;
    else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout &&
             value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared)
        info->carveout = value;
    else
        return gx_call_return(&call, cudaErrorInvalidValue);
    return cudaSuccess;
}

/* These two are hints, which change no result. */

cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache config)
{
    GX_GPU_CALL(call);
    if (find_info(&call, kernel) && (unsigned)config > cudaFuncCachePreferEqual)
        return gx_call_return(&call, cudaErrorInvalidValue);
    return call.error;
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig config)
{
    GX_GPU_CALL(call);
    return find_info(&call, kernel) ? cudaDeviceSetSharedMemConfig(config) : call.error;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int blockSize, size_t sharedBytes)
{
    GX_GPU_CALL(call);
    const GxKernelInfo *info = find_assumed_info(&call, kernel);
    if (!info)
        return call.error;
    if (blockSize <= 0)
        return gx_call_return(&call, cudaErrorInvalidValue);
    return GX_CALL_RESULT(&call, blocks,
                          (int)gx_kernel_blocks_per_sm(info, blockSize, sharedBytes));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned flags)
{
    GX_CALL(call);
    if (flags > cudaOccupancyDisableCachingOverride)
        return gx_call_return(&call, cudaErrorInvalidValue);
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, blockSize, sharedBytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel,
                                                      int blocks, int blockSize)
{
    GX_GPU_CALL(call);
    const GxKernelInfo *info = find_assumed_info(&call, kernel);
    if (!info)
        return call.error;
    if (blocks <= 0 || blockSize <= 0 || gx_kernel_blocks_per_sm(info, blockSize, 0) < blocks)
        return gx_call_return(&call, cudaErrorInvalidValue);
    gsize fits = 0, too_much = (gsize)info->max_dynamic_shared_bytes + 1;
    while (fits + 1 < too_much) {
        gsize middle = (fits + too_much) / 2;
        if (gx_kernel_blocks_per_sm(info, blockSize, middle) >= blocks)
            fits = middle;
        else
            too_much = middle;
    }
    return GX_CALL_RESULT(&call, sharedBytes, fits);
}

/* Chooses the largest of the block sizes that put the most threads on an SM. */
cudaError_t gx_cuda_best_block_size(int *minGridSize, int *blockSize, const void *kernel, int limit,
                                    size_t (*sharedBytesOf)(int blockSize, void *data), void *data)
{
    GX_CALL_FROM(call, "cudaOccupancyMaxPotentialBlockSize", __builtin_return_address(0));
    if (!minGridSize || !blockSize || limit < 0)
        return gx_call_return(&call, cudaErrorInvalidValue);
    const GxKernelInfo *info = find_assumed_info(&call, kernel);
    if (!info)
        return call.error;
    int largest = (int)(limit > 0 ? MIN(limit, info->max_threads) : info->max_threads);
    int best_size = 0, best_blocks = 0;
    for (int size = largest; size > 0; size = (size - 1) / GX_WARP * GX_WARP) {
        int blocks = (int)gx_kernel_blocks_per_sm(info, size, sharedBytesOf(size, data));
        if (blocks * size > best_blocks * best_size) {
            best_size = size;
            best_blocks = blocks;
        }
    }
    *minGridSize = best_blocks * (int)gx_session.device->sm_count;
    *blockSize = best_size;
    return cudaSuccess;
}
