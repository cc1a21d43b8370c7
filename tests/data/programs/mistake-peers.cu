// A kernel uses another GPU's memory, first with peer access and then without.
// exec: --gpus 2
// emulator only: it needs two GPUs
#include <stdio.h>

__global__ void increment(int *value)
{
    value[threadIdx.x] += 1; // finding: no-peer-access
}

int main()
{
    int value = 5, *first, *second;
    cudaMalloc(&first, sizeof value);
    cudaMemcpy(first, &value, sizeof value, cudaMemcpyHostToDevice);
    cudaSetDevice(1);
    cudaMalloc(&second, sizeof value);
    cudaDeviceEnablePeerAccess(0, 0);
    increment<<<1, 1>>>(first);
    cudaDeviceDisablePeerAccess(0);
    cudaMemcpyPeer(second, 1, first, 0, sizeof value);
    increment<<<1, 1>>>(second);
    cudaError_t error = cudaMemcpy(&value, second, sizeof value, cudaMemcpyDeviceToHost);
    printf("%d, %s\n", value, cudaGetErrorName(error));
    increment<<<1, 1>>>(first);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
