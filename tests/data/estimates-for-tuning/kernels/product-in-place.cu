__global__ void product(const float *a, const float *b, float *c, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n)
        for (int k = 0; k < n; k++)
            c[y * n + x] += a[y * n + k] * b[k * n + x];
}
