__global__ void life(const unsigned char *in, unsigned char *out, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int count = 0;
    for (int v = -1; v <= 1; v++)
        for (int u = -1; u <= 1; u++)
            count += in[(y + v + height) % height * width + (x + u + width) % width];
    int self = in[y * width + x];
    out[y * width + x] = count == 3 || (self && count == 4);
}
