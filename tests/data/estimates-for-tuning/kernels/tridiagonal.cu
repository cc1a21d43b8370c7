__global__ void thomas(const float *d, float *out, int m, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float c[128], e[128];
    c[0] = -0.25f;
    e[0] = d[i] / 4;
    for (int k = 1; k < m; k++) {
        float w = 1 / (4 + c[k - 1]);
        c[k] = -w;
        e[k] = (d[k * n + i] + e[k - 1]) * w;
    }
    float x = 0;
    for (int k = m - 1; k >= 0; k--)
        out[k * n + i] = x = e[k] - c[k] * x;
}
