// In which order a kernel's output appears, and an assertion whose error is checked.
#include <assert.h>
#include <stdio.h>

__global__ void twice()
{
    printf("a%d ", threadIdx.x);
    printf("b%d ", threadIdx.x);
}

__global__ void take_turns()
{
    for (int thread : {33, 0, 1}) {
        if (threadIdx.x == thread) {
            printf("%d ", thread);
            printf("%s ", "again");
        }
        __syncthreads();
    }
}

__global__ void formats()
{
    int values = printf("%5.2f %lld %c 100%% ", 1.5f, 1LL << 40, 'x');
    printf("(%d values)\n", values);
}

__global__ void check(int limit)
{
    assert(threadIdx.x < limit); // remark: threadIdx.x < limit
}

int main()
{
    twice<<<1, 3>>>();
    cudaDeviceSynchronize();
    printf("\n");
    take_turns<<<1, 64>>>();
    cudaDeviceSynchronize();
    printf("\n");
    formats<<<1, 1>>>();
    cudaDeviceReset();

    check<<<1, 4>>>(4);
    printf("holds: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    check<<<1, 4>>>(3);
    printf("fails: %s\n", cudaGetErrorString(cudaDeviceSynchronize()));
    void *memory;
    printf("is sticky: %s\n", cudaGetErrorName(cudaMalloc(&memory, 4)));
}
