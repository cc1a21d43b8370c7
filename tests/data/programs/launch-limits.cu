// The ways to launch a kernel, and launches that are refused and checked.
#include <stdio.h>

struct Step {
    char unused;
    double size;
};

__device__ int total;

__global__ void add(short times, Step step)
{
    atomicAdd(&total, times * (int)step.size);
}

__global__ void __launch_bounds__(64) bounded()
{
    atomicAdd(&total, 1);
}

__global__ void use_shared(int last)
{
    extern __shared__ int numbers[];
    numbers[last] = 7;
    total += numbers[last];
}

static void show(const char *what)
{
    cudaError_t error = cudaGetLastError();
    int sum = -1, zero = 0;
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    cudaMemcpyToSymbol(total, &zero, sizeof zero);
    printf("%s: %s, %d\n", what, cudaGetErrorName(error), sum);
}

int main()
{
    short times = 2;
    Step step = {0, 3};
    add<<<1, 1024>>>(times, step);
    show("1,024 threads");
    add<<<1, dim3(33, 32)>>>(times, step); // remark: 1,056 threads
    show("33 x 32 threads");
    add<<<1, dim3(1, 1, 65)>>>(times, step); // remark: size in z is 65
    show("65 in z");
    add<<<0, 1>>>(times, step); // remark: no blocks
    show("no blocks");
    add<<<dim3(1, 65536), 1>>>(times, step); // remark: size in y is 65,536
    show("65,536 in y");
    bounded<<<1, 65>>>(); // remark: __launch_bounds__ allows 64
    show("beyond the bounds");

    use_shared<<<1, 1, 60000>>>(14999); // remark: cudaFuncSetAttribute
    show("60,000 bytes");
    cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
    use_shared<<<1, 1, 60000>>>(14999);
    show("after asking");
    cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20);
    show("asking for too much");

    void *arguments[] = {&times, &step};
    cudaLaunchKernel((void *)add, 2, 5, arguments, 0, 0);
    show("cudaLaunchKernel");
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(2, 2);
    config.blockDim = 3;
    cudaLaunchKernelEx(&config, add, 5L, step);
    show("cudaLaunchKernelEx");
    cudaLaunchCooperativeKernel(add, 4, 32, arguments);
    show("cooperative");
    cudaLaunchCooperativeKernel(add, 100000, 32, arguments); // remark: on the GPU at once
    show("too large to cooperate");
}
