__global__ void series(const float *x, float *out, int terms, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0;
    for (int k = 1; k <= terms; k++)
        sum += sinf(k * x[i]) / k;
    out[i] = sum;
}
