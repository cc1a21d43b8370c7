// The running maximum within each block: a scan by shuffles in each warp, and then of the warps.
__device__ int scan_warp(int value, int lane)
{
    for (int offset = 1; offset < 32; offset *= 2) {
        int other = __shfl_up_sync(0xffffffff, value, offset);
        if (lane >= offset)
            value = max(value, other);
    }
    return value;
}

__global__ void running_maximum(const int *in, int *out, int n)
{
    __shared__ int of_warp[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int value = scan_warp(i < n ? in[i] : -1000000, lane);
    if (lane == 31)
        of_warp[warp] = value;
    __syncthreads();
    if (warp == 0)
        of_warp[lane] = scan_warp(lane < blockDim.x / 32 ? of_warp[lane] : -1000000, lane);
    __syncthreads();
    if (i < n)
        out[i] = warp > 0 ? max(value, of_warp[warp - 1]) : value;
}
