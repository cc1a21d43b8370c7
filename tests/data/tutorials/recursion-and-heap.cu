// run: --grid 1 --block 4 --arg out=zeros[4]
// expect: out = 55 89 144 233
#include <assert.h>

__device__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__global__ void series(int *out)
{
    int *two = (int *)malloc(2 * sizeof(int));
    assert(two != NULL);
    two[0] = fibonacci(8 + threadIdx.x);
    two[1] = fibonacci(9 + threadIdx.x);
    out[threadIdx.x] = two[0] + two[1];
    free(two);
}
