// Sums the rows of a matrix with an atomic for each element. A warp adds to neighbouring words.
__global__ void bias_gradient(const float *gradient, float *sums, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        atomicAdd(&sums[x], gradient[y * width + x]);
}
