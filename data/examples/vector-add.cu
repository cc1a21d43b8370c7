// Adds two vectors on the GPU, in the usual steps:
// allocate, copy in, launch, copy out, free.
// Which step takes the longest? See the timeline.
#include <stdio.h>

const int N = 1 << 20;
float a[N], b[N], sum[N];

__global__ void add(const float *a, const float *b,
                    float *sum, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sum[i] = a[i] + b[i];
}

int main()
{
    for (int i = 0; i < N; i++) {
        a[i] = i;
        b[i] = 2 * i;
    }

    // The GPU has a memory of its own.
    size_t bytes = N * sizeof(float);
    float *d_a, *d_b, *d_sum;
    cudaMalloc(&d_a, bytes);
    cudaMalloc(&d_b, bytes);
    cudaMalloc(&d_sum, bytes);

    cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice);

    // One thread for each element, rounded up.
    int blocks = (N + 255) / 256;
    add<<<blocks, 256>>>(d_a, d_b, d_sum, N);

    // This copy first waits for the kernel.
    cudaMemcpy(sum, d_sum, bytes, cudaMemcpyDeviceToHost);

    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_sum);

    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += sum[i] != a[i] + b[i];
    printf("%d of %d sums are wrong.\n", wrong, N);
    return wrong > 0;
}
