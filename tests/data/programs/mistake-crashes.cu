// Faults in kernels, which the program survives, and then one in host code, which it does not.
// emulator only: a real GPU may stay unusable after a reset
// exit: 139
#include <stdio.h>

__global__ void store(int *value)
{
    value[threadIdx.x] = 1; // finding: out-of-bounds
}

__global__ void stop()
{
    __trap(); // finding: crash
}

__global__ void shift(float *values)
{
    float4 four = *(float4 *)(values + 1); // finding: misaligned
    four.x += 1;
    *(float4 *)(values + 9) = four;
}

static void show_and_reset()
{
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    fflush(stdout);
    cudaDeviceReset();
}

#define USE_STACK(bytes) (*(volatile char *)alloca(bytes) = 1)

int main(int argc, char **argv)
{
    float *values = NULL;
    cudaMalloc((void **)values, 256); // finding: invalid-address
    cudaMalloc(&values, 256);
    shift<<<1, 1>>>(values);
    cudaDeviceSynchronize();
    cudaDeviceReset();
    store<<<64, 32>>>(NULL);
    show_and_reset();
    stop<<<1, 1>>>();
    show_and_reset();
    USE_STACK((size_t)argc << 32); // finding: stack-overflow
}
