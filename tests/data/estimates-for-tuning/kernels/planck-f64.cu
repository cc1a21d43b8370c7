__global__ void planck(const double *in, double *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double x = 2 + in[i];
    out[i] = pow(x, 2.5) / (exp(x) - 1) + log(x);
}
