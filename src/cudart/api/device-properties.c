/* The calls that describe a device. Its figures are those of the chosen card's profile. */
#include "cudart/base/call.h"
#include "cudart/base/session.h"
#include "cudart/include/cuda_runtime_api.h"

/* What is the same on every card since Pascal, under Linux. */
static const struct cudaDeviceProp common_properties = {
    .memPitch = G_MAXINT,
    .textureAlignment = 512,
    .texturePitchAlignment = 32,
    .surfaceAlignment = 512,
    .maxTexture1D = 131072,
    .maxTexture1DMipmap = 32768,
    .maxTexture1DLinear = 1 << 28,
    .maxTexture2D = {131072, 65536},
    .maxTexture2DMipmap = {32768, 32768},
    .maxTexture2DLinear = {131072, 65000, 2097120},
    .maxTexture2DGather = {32768, 32768},
    .maxTexture3D = {16384, 16384, 16384},
    .maxTexture3DAlt = {8192, 8192, 32768},
    .maxTextureCubemap = 32768,
    .maxTexture1DLayered = {32768, 2048},
    .maxTexture2DLayered = {32768, 32768, 2048},
    .maxTextureCubemapLayered = {32768, 2046},
    .maxSurface1D = 32768,
    .maxSurface2D = {131072, 65536},
    .maxSurface3D = {16384, 16384, 16384},
    .maxSurface1DLayered = {32768, 2048},
    .maxSurface2DLayered = {32768, 32768, 2048},
    .maxSurfaceCubemap = 32768,
    .maxSurfaceCubemapLayered = {32768, 2046},
    .canMapHostMemory = 1,
    .concurrentKernels = 1,
    .deviceOverlap = 1,
    .unifiedAddressing = 1,
    .streamPrioritiesSupported = 1,
    .globalL1CacheSupported = 1,
    .localL1CacheSupported = 1,
    .managedMemory = 1,
    .concurrentManagedAccess = 1,
    .computePreemptionSupported = 1,
    .canUseHostPointerForRegisteredMem = 1,
    .cooperativeLaunch = 1,
    .hostRegisterSupported = 1,
    .memoryPoolsSupported = 1,
    .deviceNumaId = -1,
};

static void describe_memory(struct cudaDeviceProp *properties, const GxDevice *device)
{
    properties->totalGlobalMem = (size_t)device->memory_bytes;
    properties->totalConstMem = (size_t)device->constant_bytes;
    properties->memoryClockRate = (int)device->memory_clock_khz;
    properties->memoryBusWidth = (int)device->memory_bus_bits;
    properties->l2CacheSize = (int)device->l2_bytes;
    properties->ECCEnabled = device->ecc;
    properties->sharedMemPerBlock = (size_t)device->shared_bytes_per_block;
    properties->sharedMemPerBlockOptin = (size_t)gx_device_max_shared_bytes(device);
    properties->sharedMemPerMultiprocessor = (size_t)device->shared_bytes_per_sm;
    if (device->major >= 8) {
        properties->reservedSharedMemPerBlock = 1024;
        /* Profiles do not have these two. They are the share and the size of an A100 or an H100. */
        properties->persistingL2CacheMaxSize = (int)(device->l2_bytes / 8 * 5);
        properties->accessPolicyMaxWindowSize = 128 << 20;
    }
}

static void describe(struct cudaDeviceProp *properties, int index)
{
    const GxDevice *device = gx_session.device;
    *properties = common_properties;
    g_strlcpy(properties->name, gx_device_model(device), sizeof properties->name);
    properties->uuid.bytes[15] = (char)(index + 1);
    properties->pciBusID = index + 1;
    properties->major = (int)device->major;
    properties->minor = (int)device->minor;
    properties->multiProcessorCount = (int)device->sm_count;
    properties->clockRate = (int)device->clock_khz;
    properties->regsPerBlock = (int)device->registers_per_block;
    properties->regsPerMultiprocessor = (int)device->registers_per_sm;
    properties->warpSize = (int)device->warp_size;
    properties->maxThreadsPerBlock = (int)device->max_threads_per_block;
    properties->maxThreadsPerMultiProcessor = (int)device->max_threads_per_sm;
    properties->maxBlocksPerMultiProcessor = (int)device->max_blocks_per_sm;
    for (guint axis = 0; axis < 3; axis++) {
        properties->maxThreadsDim[axis] = (int)gx_shape_at(&device->max_block, axis);
        properties->maxGridSize[axis] = (int)gx_shape_at(&device->max_grid, axis);
    }
    properties->asyncEngineCount = (int)device->copy_engines;
    properties->singleToDoublePrecisionPerfRatio = (int)device->f32_to_f64_ratio;
    properties->integrated = device->integrated;
    properties->kernelExecTimeoutEnabled = device->watchdog;
    describe_memory(properties, device);
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    GX_CALL(call);
    if (!properties || !gx_gpu(device))
        return gx_call_return(&call, properties ? cudaErrorInvalidDevice : cudaErrorInvalidValue);
    describe(properties, device);
    return cudaSuccess;
}

/* Returns FALSE if there is no such attribute. */
static gboolean read_attribute(const struct cudaDeviceProp *properties,
                               enum cudaDeviceAttr attribute, int *value)
{
    switch (attribute) {
#define GX_CUDA_ATTRIBUTE(name, number, member)                                                    \
    case name:                                                                                     \
        *value = (int)properties->member;                                                          \
        return TRUE;
#include "cudart/include/gx/device-attributes.def"
#undef GX_CUDA_ATTRIBUTE
    default:
        return FALSE;
    }
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    GX_CALL(call);
    struct cudaDeviceProp properties;
    if (cudaGetDeviceProperties(&properties, device))
        return call.error;
    if (!value || !read_attribute(&properties, attribute, value))
        return gx_call_return(&call, cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int length, int device)
{
    GX_CALL(call);
    int bus = 0;
    if (cudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, device))
        return call.error;
    if (!text || length <= 0)
        return gx_call_return(&call, cudaErrorInvalidValue);
    g_snprintf(text, (gulong)length, "0000:%02X:00.0", (unsigned)bus);
    return cudaSuccess;
}
