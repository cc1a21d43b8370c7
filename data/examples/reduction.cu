// Adds the numbers from 1 to n. Type n into the
// console. The host and the GPU both use the same
// managed memory, so the program has no cudaMemcpy.
#include <stdio.h>

typedef unsigned long long Sum;
const int BLOCK = 256;

__global__ void reduce(const int *x, Sum *total, int n)
{
    __shared__ Sum sums[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    sums[t] = i < n ? x[i] : 0;

    // Each step halves the number of partial sums.
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        // Wait until the step before is complete.
        __syncthreads();
        if (t < half)
            sums[t] += sums[t + half];
    }
    if (t == 0)
        atomicAdd(total, sums[0]);
}

int main()
{
    int n;
    printf("How many numbers? ");
    fflush(stdout);
    if (scanf("%d", &n) != 1 || n < 1 || n > 10000000) {
        printf("Type a number from 1 to 10000000.\n");
        return 1;
    }

    int *x;
    Sum *total;
    cudaMallocManaged(&x, n * sizeof(int));
    cudaMallocManaged(&total, sizeof(Sum));
    for (int i = 0; i < n; i++)
        x[i] = i + 1;
    *total = 0;

    int blocks = (n + BLOCK - 1) / BLOCK;
    reduce<<<blocks, BLOCK>>>(x, total, n);

    // Wait for the kernel before reading its result.
    cudaDeviceSynchronize();
    printf("1 + ... + %d = %llu\n", n, *total);

    cudaFree(x);
    cudaFree(total);
    return 0;
}
