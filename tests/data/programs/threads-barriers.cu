// Barriers and warp operations, in launches that are large enough to use every way of running a
// block: in a plain loop, on fibers, and changing from one to the other in the middle.
#include <stdio.h>

const int BLOCKS = 600, THREADS = 256, N = BLOCKS * THREADS;
__managed__ int out[N];

static long long total(int count)
{
    cudaDeviceSynchronize();
    long long sum = 0;
    for (int i = 0; i < count; i++)
        sum += out[i];
    return sum;
}

__device__ int rank_in_block()
{
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// The barrier is in a call that cannot be inlined, and threadIdx is read after it.
__device__ __noinline__ int sum_by_halves(int *values, int half)
{
    __syncthreads();
    if (half == 0)
        return values[0] + rank_in_block();
    if (rank_in_block() < half)
        values[rank_in_block()] += values[rank_in_block() + half];
    return sum_by_halves(values, half / 2);
}

__global__ void reduce()
{
    extern __shared__ int values[];
    values[rank_in_block()] = rank_in_block();
    int sum = sum_by_halves(values, THREADS / 2);
    out[blockIdx.x * THREADS + rank_in_block()] = sum;
}

// Only every third block waits, and only from its third warp on.
__global__ void wait_late()
{
    int value = threadIdx.x;
    if (blockIdx.x % 3 == 2 && threadIdx.x >= 64)
        for (int step = 16; step > 0; step /= 2)
            value += __shfl_xor_sync(0xffffffff, value, step);
    out[blockIdx.x * THREADS + threadIdx.x] = value;
}

// The first threads have ended before any reaches the barrier.
__global__ void return_early()
{
    __shared__ int values[THREADS];
    int *result = &out[blockIdx.x * THREADS + threadIdx.x];
    *result = 0;
    if (threadIdx.x < 96)
        return;
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    *result = values[THREADS - 1 - (threadIdx.x - 96)] - threadIdx.x + 1;
}

// The threads of a long grid-stride loop take turns, and leave it at different times.
__global__ void stride_through(int n)
{
    int sum = 0, first = blockIdx.x * blockDim.x + threadIdx.x, stride = blockDim.x * gridDim.x;
    if (n > 0)
#pragma unroll 2
        for (int i = first; i < n; i += stride)
            out[i] = i;
    else
        sum = -1;
    int i = first;
    while (i < n) {
        if (i > 5000 + threadIdx.x)
            break;
        sum += out[i];
        i += gridDim.x * blockDim.x;
    }
    out[first] = sum;
}

__global__ void vote()
{
    int lane = threadIdx.x % 32;
    int count = __syncthreads_count(threadIdx.x % 5 == 0);
    int all = __syncthreads_and(threadIdx.x < 69), any = __syncthreads_or(threadIdx.x == 69);
    unsigned mask = threadIdx.x < 64 ? 0xffffffff : 0x3f;
    unsigned odd = __ballot_sync(mask, lane % 2), next = 0;
    if (lane % 2)
        next = __shfl_sync(odd, lane, (lane + 2) % 6);
    if (threadIdx.x == 69)
        printf("count %d, and %d, or %d, ballot %#x, next %u\n", count, all, any != 0, odd, next);
}

int main()
{
    reduce<<<BLOCKS, dim3(8, 4, 8), THREADS * sizeof(int)>>>();
    printf("reduce: %lld\n", total(N));
    wait_late<<<BLOCKS, THREADS>>>();
    printf("wait late: %lld\n", total(N));
    return_early<<<BLOCKS, THREADS>>>();
    printf("return early: %lld\n", total(N));
    stride_through<<<3, 40>>>(9001);
    printf("strides: %lld\n", total(9001));
    vote<<<1, 70>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
