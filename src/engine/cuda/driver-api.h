/* The part of the CUDA driver API that we use, opened at run time. The test cuda-declarations.cc
 * checks these declarations against the toolkit's own. */
#pragma once

#include "engine/host/dynamic-library.h"

typedef int GxCuResult;
typedef unsigned long long GxCuPointer;

#define GX_CUDA_CONSTANTS(X)                                                                       \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                 \
    X(CUDA_ERROR_STUB_LIBRARY, 34)                                                                 \
    X(CUDA_ERROR_NO_DEVICE, 100)                                                                   \
    X(CUDA_ERROR_NOT_FOUND, 500)                                                                   \
    X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                                             \
    X(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701)                                                     \
    X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                                              \
    X(CUDA_ERROR_ASSERT, 710)                                                                      \
    X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                                                        \
    X(CUDA_ERROR_MISALIGNED_ADDRESS, 716)                                                          \
    X(CUDA_ERROR_INVALID_ADDRESS_SPACE, 717)                                                       \
    X(CUDA_ERROR_LAUNCH_FAILED, 719)                                                               \
    X(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, 803)                                                      \
    X(CU_MEMHOSTALLOC_DEVICEMAP, 2)                                                                \
    X(CU_MEM_ATTACH_GLOBAL, 1)                                                                     \
    X(CU_RESOURCE_TYPE_PITCH2D, 3)                                                                 \
    X(CU_AD_FORMAT_FLOAT, 0x20)                                                                    \
    X(CU_TR_ADDRESS_MODE_CLAMP, 1)                                                                 \
    X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                                  \
    X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                                                      \
    X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                                          \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                                                \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                                                      \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                                                       \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8)                                          \
    X(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 9)                                                \
    X(CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10)                                                           \
    X(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 12)                                             \
    X(CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13)                                                          \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                                \
    X(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 17)                                                 \
    X(CU_DEVICE_ATTRIBUTE_INTEGRATED, 18)                                                          \
    X(CU_DEVICE_ATTRIBUTE_ECC_ENABLED, 32)                                                         \
    X(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36)                                                   \
    X(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37)                                             \
    X(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                                                       \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)                                      \
    X(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 40)                                                  \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                            \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                            \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 81)                                \
    X(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 82)                                    \
    X(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 87)                               \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                                   \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 106)

#define GX_CUDA_ENUMERATOR(name, value) GX_##name = (value),
enum {
    GX_CUDA_CONSTANTS(GX_CUDA_ENUMERATOR)
};

/* CUDA_RESOURCE_DESC, as it is for pitched memory, and CUDA_TEXTURE_DESC. */
typedef struct {
    int type;
    GxCuPointer memory;
    int format;
    unsigned channels;
    size_t width, height, pitch;
    int unused[24];
} GxCuResource;

typedef struct {
    int address_mode[3];
    int unused[23];
} GxCuSampler;

/* The _v2 names must be asked for in full. The bare names also resolve, but take 32-bit sizes. */
#define GX_CUDA_FUNCTIONS(X)                                                                       \
    X(TRUE, GxCuResult, cuInit, (unsigned))                                                        \
    X(TRUE, GxCuResult, cuDriverGetVersion, (int *))                                               \
    X(TRUE, GxCuResult, cuGetErrorString, (GxCuResult, const char **))                             \
    X(TRUE, GxCuResult, cuDeviceGetCount, (int *))                                                 \
    X(TRUE, GxCuResult, cuDeviceGet, (int *, int))                                                 \
    X(TRUE, GxCuResult, cuDeviceGetName, (char *, int, int))                                       \
    X(TRUE, GxCuResult, cuDeviceGetUuid, (void *, int))                                            \
    X(TRUE, GxCuResult, cuDeviceGetAttribute, (int *, int, int))                                   \
    X(TRUE, GxCuResult, cuDeviceTotalMem_v2, (size_t *, int))                                      \
    X(TRUE, GxCuResult, cuDevicePrimaryCtxRetain, (void **, int))                                  \
    X(TRUE, GxCuResult, cuDevicePrimaryCtxRelease_v2, (int))                                       \
    X(TRUE, GxCuResult, cuCtxSetCurrent, (void *))                                                 \
    X(TRUE, GxCuResult, cuCtxSynchronize, (void))                                                  \
    X(TRUE, GxCuResult, cuMemGetInfo_v2, (size_t *, size_t *))                                     \
    X(TRUE, GxCuResult, cuMemAlloc_v2, (GxCuPointer *, size_t))                                    \
    X(TRUE, GxCuResult, cuMemFree_v2, (GxCuPointer))                                               \
    X(TRUE, GxCuResult, cuMemHostAlloc, (void **, size_t, unsigned))                               \
    X(TRUE, GxCuResult, cuMemFreeHost, (void *))                                                   \
    X(TRUE, GxCuResult, cuMemHostGetDevicePointer_v2, (GxCuPointer *, void *, unsigned))           \
    X(TRUE, GxCuResult, cuMemcpyHtoD_v2, (GxCuPointer, const void *, size_t))                      \
    X(TRUE, GxCuResult, cuMemcpyDtoH_v2, (void *, GxCuPointer, size_t))                            \
    X(TRUE, GxCuResult, cuMemcpyAsync, (GxCuPointer, GxCuPointer, size_t, void *))                 \
    X(TRUE, GxCuResult, cuMemAllocManaged, (GxCuPointer *, size_t, unsigned))                      \
    X(TRUE, GxCuResult, cuStreamCreate, (void **, unsigned))                                       \
    X(TRUE, GxCuResult, cuStreamDestroy_v2, (void *))                                              \
    X(TRUE, GxCuResult, cuTexObjectCreate,                                                         \
      (unsigned long long *, const void *, const void *, const void *))                            \
    X(TRUE, GxCuResult, cuTexObjectDestroy, (unsigned long long))                                  \
    X(TRUE, GxCuResult, cuModuleGetGlobal_v2, (GxCuPointer *, size_t *, void *, const char *))     \
    X(TRUE, GxCuResult, cuMemsetD32_v2, (GxCuPointer, unsigned, size_t))                           \
    X(TRUE, GxCuResult, cuModuleLoadData, (void **, const void *))                                 \
    X(TRUE, GxCuResult, cuModuleUnload, (void *))                                                  \
    X(TRUE, GxCuResult, cuModuleGetFunction, (void **, void *, const char *))                      \
    X(TRUE, GxCuResult, cuFuncGetAttribute, (int *, int, void *))                                  \
    X(TRUE, GxCuResult, cuFuncSetAttribute, (void *, int, int))                                    \
    X(TRUE, GxCuResult, cuLaunchKernel,                                                            \
      (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,       \
       void **, void **))                                                                          \
    X(TRUE, GxCuResult, cuEventCreate, (void **, unsigned))                                        \
    X(TRUE, GxCuResult, cuEventDestroy_v2, (void *))                                               \
    X(TRUE, GxCuResult, cuEventRecord, (void *, void *))                                           \
    X(TRUE, GxCuResult, cuEventElapsedTime, (float *, void *, void *))

typedef struct {
    GX_CUDA_FUNCTIONS(GX_SYMBOL_MEMBER)
} GxDriver;

/* Opens and initialises the driver at the first call. Returns its functions, or NULL with an error
 * of one line on why there is no GPU to use. */
const GxDriver *gx_driver_open(GError **error);

/* The same functions, for use once gx_driver_open() has succeeded. */
extern GxDriver gx_driver;

/* How far opening the driver got, from worst to best. */
typedef enum {
    GX_DRIVER_ABSENT,
    GX_DRIVER_STUB,
    GX_DRIVER_FAILED,
    GX_DRIVER_IDLE, /* it sees no GPU */
    GX_DRIVER_READY,
} GxDriverState;

GxDriverState gx_driver_state(void);

/* Returns the path of the driver's library, or NULL unless the driver is ready. */
const char *gx_driver_path(void);

/* Turns a result other than success into an error. The context is lost after GX_ERROR_FAULT, and
 * after GX_ERROR_TIMEOUT, which means that the display's watchdog ended a kernel. */
gboolean gx_driver_check(GxCuResult result, GError **error);

/* Calls the driver and checks the result, as in GX_CU_CALL(cuCtxSynchronize(), error). */
#define GX_CU_CALL(call, error) gx_driver_check(gx_driver.call, error)

/* Returns a device attribute, or 0 if the driver does not know it. */
int gx_driver_attribute(int device, int attribute);

/* Returns the newest CUDA version that the driver runs, as 13000 for 13.0. */
int gx_driver_version(void);
