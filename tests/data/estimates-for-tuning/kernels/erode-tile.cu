__global__ void erode(const float *in, float *out, int width)
{
    __shared__ float tile[36][36];
    for (int v = threadIdx.y; v < blockDim.y + 4; v += blockDim.y)
        for (int u = threadIdx.x; u < blockDim.x + 4; u += blockDim.x)
            tile[v][u] =
                in[(blockIdx.y * blockDim.y + v) * (width + 4) + blockIdx.x * blockDim.x + u];
    __syncthreads();
    float least = 1e30f;
    for (int v = 0; v < 5; v++)
        for (int u = 0; u < 5; u++)
            least = fminf(least, tile[threadIdx.y + v][threadIdx.x + u]);
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + x] = least;
}
