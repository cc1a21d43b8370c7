__global__ void logistic(const float *in, float *out, int turns, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float x = fabsf(in[i]);
    for (int k = 0; k < turns; k++)
        x = 3.7 * x * (1.0 - x);
    out[i] = x;
}
