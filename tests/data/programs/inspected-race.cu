// A missing barrier, and shared memory that is read before anything is written to it: once with the
// value discarded, and once not. What the faults spoil is not printed.
#include <stdio.h>

#define THREADS 64

__global__ void fill(int *values)
{
    values[blockIdx.x * THREADS + threadIdx.x] = threadIdx.x;
}

__global__ void reverse(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    int i = blockIdx.x * THREADS + threadIdx.x;
    tile[threadIdx.x] = in[i]; // finding: race
    out[i] = tile[THREADS - 1 - threadIdx.x];
}

// Only two of the sums are written. The others change only sums that nothing uses.
__global__ void scan_warps(int *out)
{
    __shared__ int sums[32];
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = threadIdx.x + 1;
    __syncthreads();
    if (threadIdx.x < 32) {
        int sum = sums[threadIdx.x], before = __shfl_up_sync(0xffffffff, sum, 1);
        sums[threadIdx.x] = threadIdx.x > 0 ? sum + before : sum;
    }
    __syncthreads();
    out[threadIdx.x] = sums[threadIdx.x / 32];
}

__global__ void count(int *out)
{
    __shared__ int total;
    atomicAdd(&total, 1); // finding: uninitialized
    __syncthreads();
    out[threadIdx.x] = total;
}

// These get device memory that nothing has written. Only the first one's result is copied.
__global__ void add_up(int *total)
{
    atomicAdd(total, 1); // finding: uninitialized
}

__global__ void only_timed(const int *in, int *out)
{
    out[threadIdx.x] = in[threadIdx.x]; // remark: which nothing has written
}

__global__ void discard(const int *in, int *out, int n) // remark: did not change the results
{
    int value = in[threadIdx.x];
    out[threadIdx.x] = threadIdx.x < n ? value : 0;
}

static void use_unwritten_memory()
{
    int *arrays[5], result;
    for (int *&array : arrays)
        cudaMalloc(&array, THREADS * sizeof(int));
    add_up<<<2, THREADS>>>(arrays[0]);
    only_timed<<<1, THREADS>>>(arrays[1], arrays[2]);
    discard<<<1, THREADS>>>(arrays[3], arrays[4], 0);
    cudaMemcpy(&result, arrays[0], sizeof result, cudaMemcpyDeviceToHost);
    cudaMemcpy(&result, arrays[4], sizeof result, cudaMemcpyDeviceToHost);
    for (int *array : arrays)
        cudaFree(array);
}

int main()
{
    int *in, *out, last = 0;
    cudaMalloc(&in, 4 * THREADS * sizeof(int));
    cudaMalloc(&out, 4 * THREADS * sizeof(int));
    fill<<<4, THREADS>>>(in);
    reverse<<<4, THREADS>>>(in, out);
    scan_warps<<<1, THREADS>>>(out);
    count<<<1, THREADS>>>(out);
    cudaMemcpy(&last, in + 4 * THREADS - 1, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d %s\n", last, cudaGetErrorName(cudaGetLastError()));
    cudaFree(in);
    cudaFree(out);
    use_unwritten_memory();
}
