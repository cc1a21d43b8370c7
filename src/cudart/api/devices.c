/* The calls that choose, set up, wait for and reset a device. */
#include "cudart/base/findings.h"
#include "cudart/base/session.h"
#include "cudart/include/cuda_profiler_api.h"
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/launch/kernel-info.h"
#include "cudart/launch/launch.h"
#include "cudart/memory/device-access.h"
#include "cudart/streams/event.h"
#include "cudart/streams/work.h"
#include "engine/emulator/grid.h"

#include <glib/gi18n.h>

cudaError_t cudaGetDeviceCount(int *count)
{
    GX_CALL(call);
    return GX_CALL_RESULT(&call, count, gx_session.n_gpus);
}

cudaError_t cudaGetDevice(int *device)
{
    GX_CALL(call);
    return GX_CALL_RESULT(&call, device, call.gpu->index);
}

cudaError_t cudaSetDevice(int device)
{
    GX_CALL(call);
    if (gx_gpu(device)) {
        gx_gpu_set_current(gx_gpu(device));
        return cudaSuccess;
    }
    if (device < 0)
        return gx_call_return(&call, cudaErrorInvalidDevice);
    gx_report_remark(call.site,
                     _("There is no device %d, so cudaSetDevice fails. Devices are counted from 0, "
                       "and the option --gpus sets how many the emulator has."),
                     device);
    return gx_call_return_explained(&call, cudaErrorInvalidDevice);
}

/* All the GPUs are alike, so the first is as good as any. */
cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *properties)
{
    GX_CALL(call);
    return properties ? GX_CALL_RESULT(&call, device, 0)
                      : gx_call_return(&call, cudaErrorInvalidValue);
}

static cudaError_t set_flags(GxCall *call, GxGpu *gpu, unsigned flags)
{
    if (flags & ~(unsigned)cudaDeviceMask)
        return gx_call_return(call, cudaErrorInvalidValue);
    gpu->flags = flags;
    return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags)
{
    GX_CALL(call);
    if (!gx_gpu(device))
        return gx_call_return(&call, cudaErrorInvalidDevice);
    return flags & cudaInitDeviceFlagsAreValid ? set_flags(&call, gx_gpu(device), deviceFlags)
                                               : cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    GX_CALL(call);
    return set_flags(&call, call.gpu, flags);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    GX_CALL(call);
    return GX_CALL_RESULT(&call, flags, call.gpu->flags | cudaDeviceMapHost);
}

static void remark_on_waiting_in_kernel(const void *caller)
{
    GX_CALL_FROM(call, "cudaDeviceSynchronize", caller);
    gx_report_remark(call.site, _("Since CUDA 12, a kernel cannot call cudaDeviceSynchronize. Put "
                                  "the code that follows it in another kernel, and launch that in "
                                  "the stream cudaStreamTailLaunch."));
}

cudaError_t cudaDeviceSynchronize(void)
{
    if (gx_grid_locate(NULL)) {
        remark_on_waiting_in_kernel(__builtin_return_address(0));
        return gx_cuda_launch_wait_for_children();
    }
    GX_GPU_CALL(call);
    return gx_gpu_synchronize(&call, call.gpu);
}

cudaError_t cudaDeviceReset(void)
{
    GX_CALL(call);
    GxGpu *gpu = call.gpu;
    gpu->fault = gpu->sticky_error = cudaSuccess;
    if (gx_gpu_synchronize(&call, gpu))
        return call.error;
    gx_streams_reset(gpu, call.site);
    gx_events_reset(gpu, call.site);
    gx_kernel_infos_reset(gpu);
    gx_allocations_reset_device(gpu->index, call.site);
    for (int peer = 0; peer < gx_session.n_gpus; peer++) {
        gx_peer_access_set(gpu->index, peer, FALSE);
        gx_peer_access_set(peer, gpu->index, FALSE);
    }
    gx_gpu_reset(gpu);
    *gx_last_error() = cudaSuccess;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    GX_GPU_CALL(call);
    if ((unsigned)limit >= G_N_ELEMENTS(call.gpu->limits))
        return gx_call_return(&call, cudaErrorUnsupportedLimit);
    call.gpu->limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    GX_GPU_CALL(call);
    if ((unsigned)limit >= G_N_ELEMENTS(call.gpu->limits))
        return gx_call_return(&call, cudaErrorUnsupportedLimit);
    return GX_CALL_RESULT(&call, value, call.gpu->limits[limit]);
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config)
{
    GX_GPU_CALL(call);
    if ((unsigned)config > cudaFuncCachePreferEqual)
        return gx_call_return(&call, cudaErrorInvalidValue);
    call.gpu->cache_config = config;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config)
{
    GX_GPU_CALL(call);
    return GX_CALL_RESULT(&call, config, call.gpu->cache_config);
}

/* Since Maxwell, a bank is always four bytes wide. */
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    GX_GPU_CALL(call);
    return gx_call_return(&call, (unsigned)config > cudaSharedMemBankSizeEightByte
                                     ? cudaErrorInvalidValue
                                     : cudaSuccess);
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config)
{
    GX_GPU_CALL(call);
    return GX_CALL_RESULT(&call, config, cudaSharedMemBankSizeFourByte);
}

/* These three change no result. They only appear on the timeline. */

cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    GX_GPU_CALL(call);
    return cudaSuccess;
}

cudaError_t cudaProfilerStart(void)
{
    GX_GPU_CALL(call);
    return cudaSuccess;
}

cudaError_t cudaProfilerStop(void)
{
    GX_GPU_CALL(call);
    return cudaSuccess;
}

/* Every emulated GPU can reach the memory of every other. */

cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer)
{
    GX_CALL(call);
    if (!gx_gpu(device) || !gx_gpu(peer))
        return gx_call_return(&call, cudaErrorInvalidDevice);
    return GX_CALL_RESULT(&call, canAccess, device != peer);
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int device,
                                      int peer)
{
    GX_CALL(call);
    if (!gx_gpu(device) || !gx_gpu(peer) || device == peer)
        return gx_call_return(&call, cudaErrorInvalidDevice);
    if (attribute < cudaDevP2PAttrPerformanceRank ||
        attribute > cudaDevP2PAttrCudaArrayAccessSupported)
        return gx_call_return(&call, cudaErrorInvalidValue);
    return GX_CALL_RESULT(&call, value, attribute != cudaDevP2PAttrPerformanceRank);
}

static cudaError_t set_peer_access(GxCall *call, int peer, gboolean is_enabled)
{
    int device = call->gpu->index;
    if (!gx_gpu(peer) || peer == device)
        return gx_call_return(call, cudaErrorInvalidDevice);
    if (!gx_peer_access_is_enabled(device, peer) == !is_enabled)
        return gx_call_return(call, is_enabled ? cudaErrorPeerAccessAlreadyEnabled
                                               : cudaErrorPeerAccessNotEnabled);
    gx_peer_access_set(device, peer, is_enabled);
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    GX_GPU_CALL(call);
    return flags ? gx_call_return(&call, cudaErrorInvalidValue)
                 : set_peer_access(&call, peer, TRUE);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    GX_GPU_CALL(call);
    return set_peer_access(&call, peer, FALSE);
}
