__global__ void segments(const float *in, float *sums, int length, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&sums[i / length], in[i]);
}
