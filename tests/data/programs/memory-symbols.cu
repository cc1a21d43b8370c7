// Device, constant and managed variables.
#include <stdio.h>

__constant__ int weights[4];
__device__ int sums[4] = {1000, 2000, 3000, 4000};
__device__ int *indirect;
__managed__ int count = 10;

__global__ void weigh(int *through_pointer)
{
    int i = threadIdx.x;
    sums[i] += weights[i] * indirect[i];
    through_pointer[i] += 1;
    atomicAdd(&count, 1);
}

int main()
{
    int host[4] = {1, 2, 3, 4}, last = 9, *values, *address;
    cudaMalloc(&values, sizeof host);
    cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(indirect, &values, sizeof values);
    cudaMemcpyToSymbol(weights, values, sizeof host, 0, cudaMemcpyDeviceToDevice);
    cudaMemcpyToSymbolAsync(weights, &last, sizeof last, 3 * sizeof(int), cudaMemcpyHostToDevice);
    cudaGetSymbolAddress((void **)&address, sums);
    count *= 2;
    weigh<<<1, 4>>>(address);
    cudaMemcpyFromSymbol(host, sums, sizeof host);
    printf("%d %d %d %d, count %d\n", host[0], host[1], host[2], host[3], count);

    cudaMemset(address, 0, 2 * sizeof(int));
    cudaMemcpyFromSymbolAsync(host, sums, 2 * sizeof(int), sizeof(int), cudaMemcpyDeviceToHost);
    cudaDeviceSynchronize();
    size_t bytes;
    cudaGetSymbolSize(&bytes, weights);
    printf("%d %d, %zu bytes\n", host[0], host[1], bytes);
    cudaFree(values);
}
