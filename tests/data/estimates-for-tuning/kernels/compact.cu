__global__ void compact(const float *in, float *out, int *count, float limit, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && in[i] > limit)
        out[atomicAdd(count, 1)] = in[i];
}
