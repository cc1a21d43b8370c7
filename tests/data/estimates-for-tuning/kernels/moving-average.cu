__global__ void average(const float *in, float *out, int window, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0;
    for (int k = 0; k < window; k++)
        sum += in[i + k];
    out[i] = sum / window;
}
