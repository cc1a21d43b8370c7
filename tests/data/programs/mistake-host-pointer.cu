// Kernels are given the host's memory.
// emulator only: a GPU can use such memory if the system has HMM or ATS
#include <stdio.h>

struct Vector {
    int count;
    float *values;
};

__device__ float table[32];

__global__ void clear(float *values)
{
    values[threadIdx.x] = 0;
}

__global__ void clear_vector(Vector vector)
{
    vector.values[threadIdx.x] = 0;
}

__global__ void clear_rows(float **rows)
{
    rows[blockIdx.x][threadIdx.x] = 0;
}

static void show_and_reset()
{
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDeviceReset();
}

int main()
{
    float on_the_stack[32] = {5};
    clear<<<1, 32>>>(on_the_stack); // finding: host-pointer
    show_and_reset();
    Vector vector = {32, (float *)malloc(32 * sizeof(float))};
    clear_vector<<<1, 32>>>(vector); // finding: host-pointer
    show_and_reset();
    clear<<<1, 32>>>(table); // finding: host-pointer
    show_and_reset();
    float *rows[2] = {new float[32], new float[32]}, **device_rows;
    cudaMalloc(&device_rows, sizeof rows);
    cudaMemcpy(device_rows, rows, sizeof rows, cudaMemcpyHostToDevice);
    clear_rows<<<2, 32>>>(device_rows); // finding: host-pointer
    show_and_reset();
    printf("%g\n", on_the_stack[0]);
}
