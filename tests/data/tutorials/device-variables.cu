// run: --grid 5 --block 32 --arg last=zeros[1]
// expect: total = 1320
// expect: last = 1
__device__ unsigned int blocksDone = 0;
__device__ int total = 1000;
__device__ const int weights[2] = {1, 3};

__global__ void count(int *last)
{
    atomicAdd(&total, weights[threadIdx.x % 2]);
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0 && atomicInc(&blocksDone, 1000) == gridDim.x - 1)
        atomicAdd(last, 1);
}
