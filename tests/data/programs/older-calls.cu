// The calls of older tutorials.
// emulator only: CUDA 13 has dropped these calls
#include <cuda.h>
#include <stdio.h>
#include <texture_fetch_functions.h>

static_assert(CUresult(700) == CUDA_ERROR_ILLEGAL_ADDRESS);

// Each grid adds the second half of the numbers to the first, and waits for the next grid.
__global__ void halve(int *numbers)
{
    __shared__ int threads;
    numbers[threadIdx.x] += numbers[threadIdx.x + blockDim.x];
    __syncthreads();
    if (threadIdx.x > 0)
        return;
    threads = blockDim.x;
    printf("%d starts\n", threads);
    if (threads > 1) {
        halve<<<1, threads / 2>>>(numbers);
        cudaDeviceSynchronize(); // remark: cudaStreamTailLaunch
    }
    printf("%d sees %d\n", threads, numbers[0]);
}

void main()
{
    cudaDeviceProp card;
    int clock;
    cudaGetDeviceProperties(&card, 0);
    cudaDeviceGetAttribute(&clock, cudaDevAttrClockRate, 0);
    printf("clock %d, overlap %d\n", card.clockRate == clock && clock > 0, card.deviceOverlap);

    size_t stack;
    cudaThreadSetLimit(cudaLimitStackSize, 4096);   // remark: cudaDeviceSetLimit
    cudaThreadGetLimit(&stack, cudaLimitStackSize); // remark: cudaDeviceGetLimit
    printf("stack %zu\n", stack);

    int *numbers;
    const size_t bytes = 8 * sizeof(int);
    cudaMallocManaged(&numbers, bytes);
    for (int i = 0; i < 8; i++)
        numbers[i] = i + 1;
    cudaMemAdvise(numbers, bytes, cudaMemAdviseSetAccessedBy, 0); // remark: cudaMemLocation
    cudaMemPrefetchAsync(numbers, bytes, 0);                      // remark: cudaMemLocation
    halve<<<1, 4>>>(numbers);
    cudaMemPrefetchAsync(numbers, bytes, cudaCpuDeviceId, 0);
    cudaThreadSynchronize(); // remark: cudaDeviceSynchronize
    printf("sum %d, %s\n", numbers[0], cudaGetErrorName(cudaGetLastError()));
    cudaThreadExit(); // remark: cudaDeviceReset
    return;
}
