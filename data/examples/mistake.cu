// This program should print the squares from 0 to
// 49, but it has a very common mistake. Can you
// find it? Press Run to check your answer.
#include <stdio.h>

const int N = 8;

__global__ void square(int *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = x[i] * x[i];
}

int main()
{
    int x[N];
    for (int i = 0; i < N; i++)
        x[i] = i;

    size_t bytes = N * sizeof(int);
    int *d_x;
    cudaMalloc(&d_x, bytes);
    cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice);
    square<<<1, N>>>(x, N);
    cudaMemcpy(x, d_x, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_x);

    for (int i = 0; i < N; i++)
        printf("%d squared is %d\n", i, x[i]);
    return 0;
}
