__global__ void paths(const float *in, float *out, int group, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float v = in[i];
    if (i / group % 2)
        for (int k = 0; k < 100; k++)
            v = v * v * 0.5f + 0.1f;
    else
        for (int k = 0; k < 40; k++)
            v = sqrtf(v * v + 1) * 0.5f;
    out[i] = v;
}
