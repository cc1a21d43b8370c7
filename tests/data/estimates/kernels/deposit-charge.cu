// Spreads each particle, at coordinates from -1 to 1, over the four nearest points of a grid.
__global__ void deposit_charge(const float *x, const float *y, float *density, int n, int cells)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float u = (x[i] + 1) / 2 * cells, v = (y[i] + 1) / 2 * cells;
    int left = min((int)u, cells - 1), top = min((int)v, cells - 1);
    float s = u - left, t = v - top;
    float *corner = density + top * (cells + 1) + left;
    atomicAdd(corner, (1 - s) * (1 - t));
    atomicAdd(corner + 1, s * (1 - t));
    atomicAdd(corner + cells + 1, (1 - s) * t);
    atomicAdd(corner + cells + 2, s * t);
}
