// Allocations of n bytes for n floats, which a GPU does not notice, and an index that it does.
#include <stdio.h>

__global__ void fill(float *values, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] = i; // finding: out-of-bounds
}

__global__ void write_far(float *values, size_t index)
{
    values[index + threadIdx.x] = 1; // finding: out-of-bounds
}

// The optimiser moves the load to the line of the product.
__global__ void scale(double *values, const double *factors, int n)
{
    double factor = factors[n]; // finding: out-of-bounds
    values[threadIdx.x] *= factor;
}

int main()
{
    int n = 4096, few = 100;
    float *values, *tiny, last = 0;
    cudaMalloc(&values, n); // finding: allocation-too-small
    fill<<<n / 256, 256>>>(values, n);
    cudaError_t error = cudaMemcpy(&last, values + 1023, sizeof last, cudaMemcpyDeviceToHost);
    printf("%g, %s\n", last, cudaGetErrorName(error));

    // This overrun stays within the 512 bytes to which the size is rounded up.
    cudaMalloc(&tiny, few); // finding: allocation-too-small
    fill<<<1, 128>>>(tiny, few);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));

    double *doubles;
    cudaMalloc(&doubles, n * sizeof(float)); // finding: allocation-too-small
    scale<<<1, 32>>>(doubles, doubles, n);

    write_far<<<1, 1>>>(values, (size_t)1 << 44);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("%s\n", cudaGetErrorName(cudaMalloc(&tiny, 4)));
}
