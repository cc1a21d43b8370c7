// What differs between host code and device code.
#include <stdio.h>

__host__ __device__ const char *side()
{
#ifdef __CUDA_ARCH__
    return "device";
#else
    return "host";
#endif
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 500
__device__ int only_for_the_device()
{
    return 5;
}
#endif

// A GPU rounds this once, and the host twice.
__host__ __device__ float multiply_add(float a, float b, float c)
{
    return a * b + c;
}

__global__ void report(float a, float c)
{
#if __CUDA_ARCH__ >= 500
    printf("%s %d %g\n", side(), only_for_the_device(), multiply_add(a, a, c));
#endif
}

int main(int argc, char **argv)
{
    dim3 gridDim(1), blockDim(1);
    float a = argc + 1.0f / 4096, c = -(argc + 1.0f / 2048);
    report<<<gridDim, blockDim>>>(a, c);
    cudaDeviceSynchronize();
    printf("%s __CUDA_ARCH__ %g\n", side(), multiply_add(a, a, c));
    printf("line %d\n", __LINE__);
}
