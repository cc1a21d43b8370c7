// run: --size 1000 --arg a=iota --arg b=2*i --arg c=zeros --arg n=size
// expect: c[997:1000] = 2991 2994 2997
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t status = call;                                                                 \
        if (status != cudaSuccess)                                                                 \
            exit(1);                                                                               \
    } while (0)

__global__ void vecAdd(float *a, float *b, float *c, int n)
{
    int i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

static float *n = NULL;

void fill(float *x, int count)
{
    for (int i = 0; i < count; i++)
        x[i] = rand() / (float)RAND_MAX;
}

int main(void)
{
    float *a, *b, *c;
    CHECK(cudaMallocManaged(&a, 4000));
    CHECK(cudaMallocManaged(&b, 4000));
    CHECK(cudaMallocManaged(&c, 4000));
    fill(a, 1000);
    vecAdd<<<4, 256>>>(a, b, c, 1000);
    printf("done } /* %s\n", "{");
    return 0;
}
