__constant__ float mask[49];
__global__ void convolve(const float *in, float *out, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float sum = 0;
#pragma unroll
    for (int v = 0; v < 7; v++)
#pragma unroll
        for (int u = 0; u < 7; u++)
            sum += mask[v * 7 + u] * in[(y + v) * (width + 6) + x + u];
    out[y * width + x] = sum;
}
