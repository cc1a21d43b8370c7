__global__ void grey(const unsigned char *rgb, unsigned char *out, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        int at = y * width + x;
        out[at] = 0.21f * rgb[3 * at] + 0.71f * rgb[3 * at + 1] + 0.07f * rgb[3 * at + 2];
    }
}
