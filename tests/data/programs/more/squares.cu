#include "squares.h"

__global__ void square(int *values)
{
    values[threadIdx.x] *= values[threadIdx.x];
}

void square_on_gpu(int *values, int n)
{
    int *on_gpu;
    cudaMalloc(&on_gpu, n * sizeof(int));
    cudaMemcpy(on_gpu, values, n * sizeof(int), cudaMemcpyHostToDevice);
    square<<<1, n>>>(on_gpu);
    cudaMemcpy(values, on_gpu, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(on_gpu);
}
