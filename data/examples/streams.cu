// Work in different streams can overlap: the GPU
// copies one part of the array while it computes
// another. Set STREAMS to 1, and compare.
#include <stdio.h>

const int STREAMS = 4;
const int N = 1 << 21;
const int PART = N / STREAMS;

// Finds square roots by Newton's method.
__global__ void roots(float *x)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float square = x[i];
    float root = square;
    for (int step = 0; step < 16; step++)
        root = (root + square / root) / 2;
    x[i] = root;
}

int main()
{
    // Only copies of pinned memory can overlap.
    float *x, *d_x;
    cudaMallocHost(&x, N * sizeof(float));
    cudaMalloc(&d_x, N * sizeof(float));
    for (int i = 0; i < N; i++)
        x[i] = i + 1;

    cudaStream_t streams[STREAMS];
    for (int s = 0; s < STREAMS; s++)
        cudaStreamCreate(&streams[s]);

    // Each stream does its three steps in order.
    size_t bytes = PART * sizeof(float);
    for (int s = 0; s < STREAMS; s++) {
        float *part = x + s * PART;
        float *d_part = d_x + s * PART;
        cudaMemcpyAsync(d_part, part, bytes,
                        cudaMemcpyHostToDevice, streams[s]);
        roots<<<PART / 256, 256, 0, streams[s]>>>(d_part);
        cudaMemcpyAsync(part, d_part, bytes,
                        cudaMemcpyDeviceToHost, streams[s]);
    }
    cudaDeviceSynchronize();
    printf("The root of 144 is %g.\n", x[143]);

    for (int s = 0; s < STREAMS; s++)
        cudaStreamDestroy(streams[s]);
    cudaFree(d_x);
    cudaFreeHost(x);
    return 0;
}
