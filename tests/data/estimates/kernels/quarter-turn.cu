// Turns a picture of packed pixels clockwise. Its stores are a column apart.
__global__ void quarter_turn(const unsigned *in, unsigned *out, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[x * height + height - 1 - y] = in[y * width + x];
}
