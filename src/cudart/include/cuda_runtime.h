/* The CUDA runtime API, with its templates and overloads for C++. */
#ifndef __CUDA_RUNTIME_H__
/* NOLINTNEXTLINE(clang-diagnostic-reserved-macro-identifier): programs test this name */
#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"
#include "library_types.h"

/* These tell the runtime the sizes of the host's arrays, so that it finds a copy beyond one. They
 * are only ever inlined: a pointer to such a function is to the runtime's own. */
#define GX_CHECKED_COPY extern __inline __attribute__((always_inline, gnu_inline)) cudaError_t

GX_CHECKED_COPY cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    return gx_cuda_copy_objects(to, __builtin_object_size(to, 0), from,
                                __builtin_object_size(from, 0), bytes, kind, 0, 0);
}

GX_CHECKED_COPY cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                                cudaStream_t stream)
{
    return gx_cuda_copy_objects(to, __builtin_object_size(to, 0), from,
                                __builtin_object_size(from, 0), bytes, kind, 1, stream);
}

#ifdef __cplusplus
extern "C++" {
/* Programs rely on CUDA's header for this one. */
#include <utility>

#include "gx/textures.hpp"

/* These are always inlined, so that the runtime sees the user's line as the caller. */
#define GX_OVERLOAD static inline __attribute__((always_inline)) cudaError_t

/* Allocation, into a pointer of any type */

template <class T> GX_OVERLOAD cudaMalloc(T **pointer, size_t bytes)
{
    return ::cudaMalloc((void **)pointer, bytes);
}

template <class T>
GX_OVERLOAD cudaMallocManaged(T **pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal)
{
    return ::cudaMallocManaged((void **)pointer, bytes, flags);
}

template <class T>
GX_OVERLOAD cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height)
{
    return ::cudaMallocPitch((void **)pointer, pitch, width, height);
}

template <class T> GX_OVERLOAD cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t stream)
{
    return ::cudaMallocAsync((void **)pointer, bytes, stream);
}

template <class T>
GX_OVERLOAD cudaMallocFromPoolAsync(T **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    return ::cudaMallocFromPoolAsync((void **)pointer, bytes, pool, stream);
}

template <class T>
GX_OVERLOAD cudaMallocAsync(T **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
    return ::cudaMallocFromPoolAsync((void **)pointer, bytes, pool, stream);
}

template <class T> GX_OVERLOAD cudaMallocHost(T **pointer, size_t bytes, unsigned flags = 0)
{
    return flags ? ::cudaHostAlloc((void **)pointer, bytes, flags)
                 : ::cudaMallocHost((void **)pointer, bytes);
}

template <class T> GX_OVERLOAD cudaHostAlloc(T **pointer, size_t bytes, unsigned flags)
{
    return ::cudaHostAlloc((void **)pointer, bytes, flags);
}

template <class T>
GX_OVERLOAD cudaHostGetDevicePointer(T **devicePointer, void *hostPointer, unsigned flags)
{
    return ::cudaHostGetDevicePointer((void **)devicePointer, hostPointer, flags);
}

template <class T>
GX_OVERLOAD cudaStreamAttachMemAsync(cudaStream_t stream, T *pointer, size_t bytes = 0,
                                     unsigned flags = cudaMemAttachSingle)
{
    return ::cudaStreamAttachMemAsync(stream, (void *)pointer, bytes, flags);
}

/* Symbols, given as the variable itself */

template <class T>
GX_OVERLOAD cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
    return ::cudaMemcpyToSymbol((const void *)&symbol, from, bytes, offset, kind);
}

template <class T>
GX_OVERLOAD cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = 0)
{
    return ::cudaMemcpyToSymbolAsync((const void *)&symbol, from, bytes, offset, kind, stream);
}

template <class T>
GX_OVERLOAD cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return ::cudaMemcpyFromSymbol(to, (const void *)&symbol, bytes, offset, kind);
}

template <class T>
GX_OVERLOAD cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = 0)
{
    return ::cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, bytes, offset, kind, stream);
}

template <class T> GX_OVERLOAD cudaGetSymbolAddress(void **pointer, const T &symbol)
{
    return ::cudaGetSymbolAddress(pointer, (const void *)&symbol);
}

template <class T> GX_OVERLOAD cudaGetSymbolSize(size_t *bytes, const T &symbol)
{
    return ::cudaGetSymbolSize(bytes, (const void *)&symbol);
}

GX_OVERLOAD cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return ::cudaEventCreateWithFlags(event, flags);
}

/* Kernels, given as functions */

template <class T>
GX_OVERLOAD cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes = 0, cudaStream_t stream = 0)
{
    return ::cudaLaunchKernel((const void *)kernel, grid, block, arguments, sharedBytes, stream);
}

template <class T>
GX_OVERLOAD cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes = 0, cudaStream_t stream = 0)
{
    return ::cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, sharedBytes,
                                         stream);
}

/* Converts each argument to the type of its parameter. */
template <class... Parameters> struct gx_launch_converted {
    GX_OVERLOAD launch(const cudaLaunchConfig_t *config, const void *kernel, Parameters... values)
    {
        void *arguments[] = {(void *)&values..., 0};
        return ::cudaLaunchKernelExC(config, kernel, arguments);
    }
};

template <class... Parameters, class... Arguments>
GX_OVERLOAD cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments &&...arguments)
{
    return gx_launch_converted<Parameters...>::launch(config, (const void *)kernel,
                                                      static_cast<Arguments &&>(arguments)...);
}

template <class T> GX_OVERLOAD cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel)
{
    return ::cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class T>
GX_OVERLOAD cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value)
{
    return ::cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class T> GX_OVERLOAD cudaFuncSetCacheConfig(T *kernel, cudaFuncCache config)
{
    return ::cudaFuncSetCacheConfig((const void *)kernel, config);
}

template <class T> GX_OVERLOAD cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig config)
{
    return ::cudaFuncSetSharedMemConfig((const void *)kernel, config);
}

/* Occupancy */

template <class T>
GX_OVERLOAD cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int blockSize,
                                                          size_t sharedBytes)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                           sharedBytes);
}

template <class T>
GX_OVERLOAD
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel, int blockSize,
                                                       size_t sharedBytes, unsigned flags)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                    blockSize, sharedBytes, flags);
}

template <class T>
GX_OVERLOAD cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, T *kernel, int blocks,
                                                      int blockSize)
{
    return ::cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void *)kernel, blocks,
                                                       blockSize);
}

template <class T, class Function>
GX_OVERLOAD cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *minGridSize, int *blockSize,
                                                           T kernel, Function sharedBytesOf,
                                                           int blockSizeLimit = 0)
{
    return gx_cuda_best_block_size(
        minGridSize, blockSize, (const void *)kernel, blockSizeLimit,
        [](int size, void *function) -> size_t { return (*(Function *)function)(size); },
        &sharedBytesOf);
}

template <class T>
GX_OVERLOAD cudaOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, T kernel,
                                               size_t sharedBytes = 0, int blockSizeLimit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
        minGridSize, blockSize, kernel, [=](int) { return sharedBytes; }, blockSizeLimit);
}

/* Older signatures */

GX_OVERLOAD cudaMemPrefetchAsync(const void *pointer, size_t bytes, int device,
                                 cudaStream_t stream = 0)
{
    return gx_cuda_old_prefetch(pointer, bytes, device, stream);
}

GX_OVERLOAD cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice, int device)
{
    return gx_cuda_old_advise(pointer, bytes, advice, device);
}

GX_OVERLOAD cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count)
{
    return gx_cuda_old_add_dependencies(graph, from, to, count);
}

/* CUDA 13 still has these two. */
GX_OVERLOAD cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph, cudaGraphNode_t *,
                                 char *, size_t)
{
    return ::cudaGraphInstantiate(exec, graph, 0);
}

GX_OVERLOAD cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphNode_t *errorNode,
                                cudaGraphExecUpdateResult *result)
{
    cudaGraphExecUpdateResultInfo info = {};
    cudaError_t error = ::cudaGraphExecUpdate(exec, graph, &info);
    if (errorNode)
        *errorNode = info.errorNode;
    if (result)
        *result = info.result;
    return error;
}
}
#endif
#endif
