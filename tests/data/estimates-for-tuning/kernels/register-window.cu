__global__ void spread(const float *in, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float v[16], sum = 0;
    for (int k = 0; k < 16; k++)
        v[k] = in[k * n + i];
    for (int p = 0; p < 16; p++)
        for (int q = 0; q < 16; q++)
            sum += fabsf(v[p] - 0.5f * v[q]);
    out[i] = sum;
}
