__global__ void potential(const double *atoms, double *out, int m, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    double sum = 0;
    for (int k = 0; k < m; k++) {
        double dx = x * 0.01 - atoms[3 * k], dy = y * 0.01 - atoms[3 * k + 1];
        sum += atoms[3 * k + 2] / sqrt(dx * dx + dy * dy + 1);
    }
    out[y * width + x] = sum;
}
