__global__ void mirror(const float *in, float *out)
{
    extern __shared__ float v[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    v[threadIdx.x] = in[i];
    __syncthreads();
    out[i] = v[blockDim.x - 1 - threadIdx.x];
}
