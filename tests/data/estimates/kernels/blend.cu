// Blends two signals with a weight for each element.
__global__ void blend(const float *a, const float *b, const float *weight, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = a[i] + weight[i] * (b[i] - a[i]);
}
