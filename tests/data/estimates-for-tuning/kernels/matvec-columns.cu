__global__ void matvec(const double *a, const double *x, double *y, int m, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double sum = 0;
    for (int k = 0; k < m; k++)
        sum += a[k * n + i] * x[k];
    y[i] = sum;
}
