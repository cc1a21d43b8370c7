__global__ void blur(const float *in, float *out, int r, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float sum = 0;
    int count = 0;
    for (int v = y - r; v <= y + r; v++)
        for (int u = x - r; u <= x + r; u++)
            if (u >= 0 && u < width && v >= 0 && v < height) {
                sum += in[v * width + u];
                count++;
            }
    out[y * width + x] = sum / count;
}
