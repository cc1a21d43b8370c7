__global__ void jacobi(const double *u, double *out, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < 1 || y < 1 || z < 1 || x >= width - 1 || y >= height - 1 || z >= width - 1)
        return;
    int plane = width * height, at = z * plane + y * width + x;
    out[at] =
        (u[at - 1] + u[at + 1] + u[at - width] + u[at + width] + u[at - plane] + u[at + plane]) / 6;
}
