__global__ void kepler(const double *mean, double *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double m = 3 * mean[i], e = m;
    for (int k = 0; k < 6; k++)
        e -= (e - 0.4 * sin(e) - m) / (1 - 0.4 * cos(e));
    out[i] = e;
}
