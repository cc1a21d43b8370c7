__global__ void weigh(const float *in, float *out, int bins, int n)
{
    __shared__ float sums[2048];
    for (int b = threadIdx.x; b < bins; b += blockDim.x)
        sums[b] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&sums[min((int)(fabsf(in[i]) * bins), bins - 1)], in[i]);
    __syncthreads();
    for (int b = threadIdx.x; b < bins; b += blockDim.x)
        atomicAdd(&out[b], sums[b]);
}
