// A missing barrier, in the second of two kernels. What the race spoils is not printed.
#include <stdio.h>

#define THREADS 64

__global__ void fill(int *values)
{
    values[blockIdx.x * THREADS + threadIdx.x] = threadIdx.x;
}

__global__ void reverse(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    int i = blockIdx.x * THREADS + threadIdx.x;
    tile[threadIdx.x] = in[i]; // finding: race
    out[i] = tile[THREADS - 1 - threadIdx.x];
}

int main()
{
    int *in, *out, last = 0;
    cudaMalloc(&in, 4 * THREADS * sizeof(int));
    cudaMalloc(&out, 4 * THREADS * sizeof(int));
    fill<<<4, THREADS>>>(in);
    reverse<<<4, THREADS>>>(in, out);
    cudaMemcpy(&last, in + 4 * THREADS - 1, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d %s\n", last, cudaGetErrorName(cudaGetLastError()));
    cudaFree(in);
    cudaFree(out);
}
