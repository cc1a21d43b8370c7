__global__ void pairs(const float *x, unsigned *out, int n)
{
    __shared__ unsigned counts[128];
    for (int b = threadIdx.x; b < 128; b += blockDim.x)
        counts[b] = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float mine = x[i];
    for (int k = 0; k < 2000; k++)
        atomicAdd(&counts[(int)(fabsf(mine - x[(k + blockIdx.x) % n]) * 63)], 1u);
    __syncthreads();
    for (int b = threadIdx.x; b < 128; b += blockDim.x)
        atomicAdd(&out[b], counts[b]);
}
