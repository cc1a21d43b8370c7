// Hello from the GPU.
// main() runs on the CPU (the host). It launches
// a kernel, which runs once in every GPU thread.
#include <stdio.h>

__global__ void hello()
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    printf("Block %d, thread %d: I am number %d\n",
           blockIdx.x, threadIdx.x, i);
}

int main()
{
    // 2 blocks of 4 threads each. Try other numbers.
    hello<<<2, 4>>>();

    // A launch returns at once. Wait for the GPU,
    // or the program ends before the kernel prints.
    cudaDeviceSynchronize();
    printf("The host is done.\n");
    return 0;
}
