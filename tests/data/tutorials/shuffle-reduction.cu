// run: --size 1000 --arg in=iota --arg out=zeros[1] --arg n=size
// expect: out = 499500
#define FULL_MASK 0xffffffff

__inline__ __device__ int warpSum(int value)
{
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        value += __shfl_down_sync(FULL_MASK, value, offset);
    return value;
}

__global__ void total(const int *in, int *out, int n)
{
    static __shared__ int partial[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % warpSize,
        warp = threadIdx.x / warpSize;
    int sum = warpSum(i < n ? in[i] : 0);
    if (lane == 0)
        partial[warp] = sum;
    __syncthreads();
    if (warp == 0)
        sum = warpSum(lane < blockDim.x / warpSize ? partial[lane] : 0);
    if (threadIdx.x == 0)
        atomicAdd(out, sum);
}
