// Applies one of four functions to each value, as its label says. A warp takes every branch.
__global__ void activations(const float *in, const unsigned char *label, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float x = in[i];
    int kind = label[i] % 4;
    if (kind == 0)
        out[i] = tanhf(x);
    else if (kind == 1)
        out[i] = 1 / (1 + expf(-x));
    else if (kind == 2)
        out[i] = 0.5f * x * (1 + erff(0.70710678f * x));
    else
        out[i] = log1pf(expf(x));
}
