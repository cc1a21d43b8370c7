__constant__ float c[256];
__global__ void horner(const float *x, float *out, int degree, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float v = x[i], sum = 0;
    for (int k = degree; k >= 0; k--)
        sum = sum * v + c[k];
    out[i] = sum;
}
