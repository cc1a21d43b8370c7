// Halves a picture by keeping the largest of each 2 x 2 pixels. The sizes are the output's.
__global__ void max_pool(const float *in, float *out, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    const float *top = in + 2 * y * 2 * width + 2 * x;
    const float *bottom = top + 2 * width;
    out[y * width + x] = fmaxf(fmaxf(top[0], top[1]), fmaxf(bottom[0], bottom[1]));
}
