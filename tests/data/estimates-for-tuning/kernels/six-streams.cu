__global__ void six(const double *a, const double *b, const double *c, const double *d, double *x,
                    double *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        x[i] = a[i] * b[i] + c[i];
        y[i] = c[i] * d[i] - a[i];
    }
}
