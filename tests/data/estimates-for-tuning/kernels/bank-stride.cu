__global__ void banks(const float *in, float *out, int stride)
{
    __shared__ float v[2048];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = threadIdx.x; k < 2048; k += blockDim.x)
        v[k] = in[k];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 200; k++)
        sum += v[(threadIdx.x * stride + k) & 2047];
    out[i] = sum;
}
