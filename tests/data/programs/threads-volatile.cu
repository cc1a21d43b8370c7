// Code from before __syncwarp(), which relies on a warp's lanes staying in step at volatile memory.
#include <stdio.h>

typedef volatile int shared_int;
struct Mailbox {
    volatile int flag, *slots;
};
__device__ Mailbox box;
__managed__ int out[64];

__device__ void reduce_warp(volatile int *values, int lane)
{
    values[lane] += values[lane + 32];
    values[lane] += values[lane + 16];
    values[lane] += values[lane + 8];
    values[lane] += values[lane + 4];
    values[lane] += values[lane + 2];
    values[lane] += values[lane + 1];
}

__global__ void reduce()
{
    __shared__ int values[64], others[64];
    int lane = threadIdx.x, sum = lane * lane;
    values[lane] = lane + blockIdx.x;
    others[lane] = sum;
    __syncthreads();
    if (lane < 32) {
        reduce_warp(values, lane);
        volatile int *same = others;
#pragma unroll
        for (int step = 32; step > 0; step /= 2)
            same[lane] = sum = sum + same[lane + step];
    }
    if (lane == 0) {
        out[2 * blockIdx.x] = values[0];
        out[2 * blockIdx.x + 1] = sum;
    }
}

// Each lane reads what a lane before it is about to overwrite. Lane 0 skips every step, and must
// still not read the total too soon.
__global__ void scan()
{
    __shared__ int memory[64];
    shared_int *values = memory + threadIdx.x / 32 * 32;
    int lane = threadIdx.x % 32;
    values[lane] = threadIdx.x;
    for (int step = 1; step < 32; step *= 2)
        if (lane >= step)
            values[lane] += values[lane - step];
    out[threadIdx.x] = values[31 - lane];
}

__global__ void rotate()
{
    __shared__ int values[32];
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    ((volatile int *)values)[threadIdx.x] = ((volatile int *)values)[(threadIdx.x + 31) % 32];
    out[threadIdx.x] = values[threadIdx.x];
}

// The first warp waits for the second, in each kind of loop.
__global__ void wait_for_flag()
{
    if (threadIdx.x == 0) {
        box.flag = 0;
        box.slots = NULL;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        while (box.flag != 1)
            ;
        box.flag = 2;
        int seen;
        do
            seen = box.flag;
        while (seen != 3);
        box.flag = 4;
    } else if (threadIdx.x == 32) {
        box.flag = 1;
        for (;;)
            if (box.flag == 2)
                break;
        box.flag = 3;
        for (out[0] = 0; box.flag < 4;) {
        }
        out[0] = box.flag;
    }
}

int main()
{
    reduce<<<2, 64>>>();
    cudaDeviceSynchronize();
    printf("sums: %d %d %d %d\n", out[0], out[1], out[2], out[3]);
    scan<<<1, 64>>>();
    cudaDeviceSynchronize();
    printf("scan: %d %d %d %d\n", out[0], out[21], out[31], out[32]);
    rotate<<<1, 32>>>();
    cudaDeviceSynchronize();
    printf("rotated: %d %d %d\n", out[0], out[1], out[31]);
    wait_for_flag<<<1, 64>>>();
    cudaDeviceSynchronize();
    printf("flag: %d\n", out[0]);
}
