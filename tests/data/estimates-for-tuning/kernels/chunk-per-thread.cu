__global__ void chunk(const float *in, float *out, int each, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        for (int k = 0; k < each; k++)
            out[i * each + k] = in[i * each + k] + 1;
}
