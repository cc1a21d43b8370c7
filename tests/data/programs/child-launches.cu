// Launches from kernels: their order, their number, and the calls that a kernel can make.
#include <stdio.h>

__device__ int number, leaves, refusal;

__global__ void append(int digit)
{
    number = number * 10 + digit;
}

__global__ void middle()
{
    number = number * 10 + 2;
    append<<<1, 1>>>(3);
}

__global__ void parent()
{
    number = 1;
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(5);
    middle<<<1, 1>>>();
    append<<<1, 1>>>(4);
    append<<<1, 2048>>>(9); // remark: 2,048 threads
    refusal = cudaGetLastError() != cudaSuccess;
}

__global__ void branch(int levels)
{
    if (levels == 0) {
        atomicAdd(&leaves, 1);
        return;
    }
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    branch<<<2, 2, 0, stream>>>(levels - 1);
    cudaStreamDestroy(stream);
}

__global__ void copy_number(int *to)
{
    cudaMemcpyAsync(to, to + 1, sizeof(int), cudaMemcpyDeviceToDevice);
}

int main()
{
    int value, refused;
    parent<<<1, 1>>>();
    append<<<1, 1>>>(6);
    cudaMemcpyFromSymbol(&value, number, sizeof value);
    cudaMemcpyFromSymbol(&refused, refusal, sizeof refused);
    printf("order %d, refused %d\n", value, refused);

    // This makes 21,845 launches.
    cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 32768);
    branch<<<1, 1>>>(8);
    cudaMemcpyFromSymbol(&value, leaves, sizeof value);
    printf("leaves %d\n", value);

    int pair[] = {0, 42}, *on_device;
    cudaMalloc(&on_device, sizeof pair);
    cudaMemcpy(on_device, pair, sizeof pair, cudaMemcpyHostToDevice);
    copy_number<<<1, 1>>>(on_device);
    cudaMemcpy(pair, on_device, sizeof pair, cudaMemcpyDeviceToHost);
    printf("copied %d, %s\n", pair[0], cudaGetErrorName(cudaGetLastError()));
    cudaFree(on_device);
}
