// Adds vectors of argv[1] elements, argv[2] times. Each launch has another length, so that none
// repeats an earlier one.
#include <stdio.h>
#include <stdlib.h>

__global__ void add(const float *a, const float *b, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = a[i] + b[i];
}

int main(int argc, char **argv)
{
    int n = atoi(argv[1]), launches = atoi(argv[2]);
    float *a, *b, *out, first;
    cudaMalloc(&a, n * sizeof(float));
    cudaMalloc(&b, n * sizeof(float));
    cudaMalloc(&out, n * sizeof(float));
    cudaMemset(a, 0x3f, n * sizeof(float));
    cudaMemset(b, 0x3f, n * sizeof(float));
    for (int i = 0; i < launches; i++)
        add<<<(n + 255) / 256, 256>>>(a, b, out, n - i % n);
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    printf("%.3f\n", first);
    cudaFree(a);
    cudaFree(b);
    cudaFree(out);
}
