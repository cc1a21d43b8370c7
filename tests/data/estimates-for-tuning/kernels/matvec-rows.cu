__global__ void matvec(const float *a, const float *x, float *y, int m, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0;
    for (int k = 0; k < m; k++)
        sum += a[i * m + k] * x[k];
    y[i] = sum;
}
