// Kernels that look faulty but whose results are certain, beside faults that look like them.
// emulator only: a GPU would reserve tens of gigabytes for the large local arrays
#include <stdio.h>

__global__ void harmless(int *found, int *sums) // remark: did not change the results
{
    __shared__ int of_warps[32], count;
    int lane = threadIdx.x % 32;
    atomicExch(&count, 0);
    if (lane == 0)
        of_warps[threadIdx.x / 32] = threadIdx.x + 1;
    __syncthreads();
    int sum = of_warps[lane], below = __shfl_up_sync(~0U, sum, 1);
    if (threadIdx.x == 1)
        sums[blockIdx.x] = sum + below + count;
    if (threadIdx.x % 3 == 0)
        *found = 1;
}

// It has 400,000 bytes of local memory.
__global__ void large_locals(int *sums, int step)
{
    int values[100000];
    for (int i = 0; i < 100000; i += step)
        values[i] = i + threadIdx.x;
    __syncthreads();
    sums[threadIdx.x] = values[(threadIdx.x + 1) * step];
}

__global__ void faulty(float *out, float2 *pairs, float zero)
{
    __shared__ float tile[32];
    int t = threadIdx.x;
    if (t < 30)
        tile[t] = t;
    out[t] = tile[t] * zero; // finding: uninitialized
    out[32] = t / 31;        // finding: race
    pairs[t] = make_float2(0, t);
    pairs[32] = pairs[t]; // finding: race
}

int main()
{
    int *numbers, host[3];
    float *floats;
    float2 *pairs;
    cudaMalloc(&numbers, sizeof host);
    cudaMalloc(&floats, 33 * sizeof(float));
    cudaMalloc(&pairs, 33 * sizeof(float2));
    harmless<<<2, 64>>>(numbers, numbers + 1);
    cudaMemcpy(host, numbers, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", host[0], host[1], host[2]);
    faulty<<<1, 32>>>(floats, pairs, 0);
    large_locals<<<1, 3>>>(numbers, 10000);
    cudaMemcpy(host, numbers, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", host[0], host[1], host[2]);
    cudaDeviceReset();
}
