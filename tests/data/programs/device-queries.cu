// Properties, attributes, limits, settings, and the names of errors.
#include <cuda_profiler_api.h>
#include <stdio.h>
#include <string.h>

__global__ void __launch_bounds__(256) staged(float *data)
{
    __shared__ float tile[256];
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = tile[255 - threadIdx.x];
}

static int attribute(cudaDeviceAttr which)
{
    int value = -1;
    cudaDeviceGetAttribute(&value, which, 0);
    return value;
}

static void show(const char *what, cudaError_t error)
{
    printf("%s: %d, %s, %s\n", what, error, cudaGetErrorName(error), cudaGetErrorString(error));
}

int main()
{
    int device = -1, count = 0, version = 0;
    cudaGetDevice(&device);
    cudaGetDeviceCount(&count);
    cudaRuntimeGetVersion(&version);
    printf("device %d, CUDA %d and %d\n", device, version / 1000, CUDART_VERSION / 1000);

    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    printf("NVIDIA: %d\n", strncmp(card.name, "NVIDIA ", 7) == 0);
    printf("warp %d, block %d (%d, %d, %d), grid (%d, %d, %d)\n", card.warpSize,
           card.maxThreadsPerBlock, card.maxThreadsDim[0], card.maxThreadsDim[1],
           card.maxThreadsDim[2], card.maxGridSize[0], card.maxGridSize[1], card.maxGridSize[2]);
    printf("shared %zu, constant %zu\n", card.sharedMemPerBlock, card.totalConstMem);
    printf("attributes agree: %d %d %d\n",
           attribute(cudaDevAttrMultiProcessorCount) == card.multiProcessorCount,
           attribute(cudaDevAttrComputeCapabilityMajor) == card.major,
           attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) == (int)card.sharedMemPerBlockOptin);

    show("no such device", cudaSetDevice(count)); // remark: There is no device
    show("a call that works", cudaSetDevice(0));
    show("peek", cudaPeekAtLastError());
    show("get", cudaGetLastError());
    show("get again", cudaGetLastError());
    show("no pointer", cudaGetDeviceCount(NULL)); // remark: cudaErrorInvalidValue
    cudaGetLastError();
    printf("%s\n", cudaGetErrorString((cudaError_t)11));

    size_t heap = 0;
    cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
    printf("heap %zu", heap);
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
    cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
    printf(", then %zu", heap);
    cudaDeviceReset();
    cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
    printf(", and after a reset %zu\n", heap);

    cudaFuncCache cache;
    cudaDeviceSetCacheConfig(cudaFuncCachePreferL1);
    cudaDeviceGetCacheConfig(&cache);
    printf("prefers L1: %d\n", cache == cudaFuncCachePreferL1);
    cudaDeviceSetCacheConfig(cudaFuncCachePreferNone);

    cudaFuncAttributes kernel;
    cudaFuncGetAttributes(&kernel, staged); // remark: 32 registers
    printf("kernel: %zu static, %d dynamic, %d threads\n", kernel.sharedSizeBytes,
           kernel.maxDynamicSharedSizeBytes, kernel.maxThreadsPerBlock);
    int blocks = 0, grid = 0, block = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, staged, 256, 0);
    printf("fills an SM: %d\n", blocks * 256 == card.maxThreadsPerMultiProcessor);
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, staged);
    printf("best block %d, fills the card: %d\n", block, grid == blocks * card.multiProcessorCount);

    cudaProfilerStart();
    cudaProfilerStop();
    show("at the end", cudaGetLastError());
}
