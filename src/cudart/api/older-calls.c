/* The calls and signatures of older tutorials, which CUDA 13 has dropped. */
#include "cudart/base/call.h"
#include "cudart/base/findings.h"
#include "cudart/include/cuda_runtime_api.h"

#include <glib/gi18n.h>

static void remark_on_name(const GxCall *call, const char *new_name)
{
    gx_report_remark(call->site, _("CUDA 13 no longer has %s. Use %s, which does the same."),
                     call->name, new_name);
}

cudaError_t cudaThreadSynchronize(void)
{
    GX_CALL(call);
    remark_on_name(&call, "cudaDeviceSynchronize");
    return cudaDeviceSynchronize();
}

cudaError_t cudaThreadExit(void)
{
    GX_CALL(call);
    remark_on_name(&call, "cudaDeviceReset");
    return cudaDeviceReset();
}

cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value)
{
    GX_CALL(call);
    remark_on_name(&call, "cudaDeviceSetLimit");
    return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit)
{
    GX_CALL(call);
    remark_on_name(&call, "cudaDeviceGetLimit");
    return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config)
{
    GX_CALL(call);
    remark_on_name(&call, "cudaDeviceSetCacheConfig");
    return cudaDeviceSetCacheConfig(config);
}

cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *config)
{
    GX_CALL(call);
    remark_on_name(&call, "cudaDeviceGetCacheConfig");
    return cudaDeviceGetCacheConfig(config);
}

static struct cudaMemLocation location_of(const GxCall *call, int device)
{
    gx_report_remark(call->site,
                     _("In CUDA 13, %s takes a cudaMemLocation in place of the device’s number, "
                       "such as {cudaMemLocationTypeDevice, 0}."),
                     call->name);
    if (device == cudaCpuDeviceId)
        return (struct cudaMemLocation){.type = cudaMemLocationTypeHost};
    return (struct cudaMemLocation){.type = cudaMemLocationTypeDevice, .id = device};
}

cudaError_t gx_cuda_old_prefetch(const void *pointer, size_t bytes, int device, cudaStream_t stream)
{
    GX_CALL_FROM(call, "cudaMemPrefetchAsync", __builtin_return_address(0));
    return cudaMemPrefetchAsync(pointer, bytes, location_of(&call, device), 0, stream);
}

cudaError_t gx_cuda_old_advise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                               int device)
{
    GX_CALL_FROM(call, "cudaMemAdvise", __builtin_return_address(0));
    return cudaMemAdvise(pointer, bytes, advice, location_of(&call, device));
}

cudaError_t gx_cuda_old_add_dependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                         const cudaGraphNode_t *to, size_t count)
{
    GX_CALL_FROM(call, "cudaGraphAddDependencies", __builtin_return_address(0));
    gx_report_remark(call.site, _("In CUDA 13, cudaGraphAddDependencies has one more parameter "
                                  "before the count, which may be NULL."));
    return cudaGraphAddDependencies(graph, from, to, NULL, count);
}
