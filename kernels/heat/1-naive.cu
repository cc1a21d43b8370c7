// Step 1: one thread takes one cell through one step in time.
//
// A cell moves towards the mean of its neighbours. No thread may see
// a neighbour's new value, so the step reads `a` and writes `out`,
// and the next launch has them the other way round. The end of a
// launch is the only barrier that all blocks share.
//
// DIMS is 1 or 2. In one dimension the height is 1.

extern "C" __global__ void heat(const real *a, real *out, int height,
                                int width, real r)
{
    size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = (size_t)blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    size_t i = y * width + x;
    if (x == 0 || x == width - 1 ||
        (DIMS == 2 && (y == 0 || y == height - 1))) {
        out[i] = a[i]; // The border stays.
        return;
    }

    real around = a[i - 1] + a[i + 1];
    if (DIMS == 2)
        around += a[i - width] + a[i + width];
    out[i] = a[i] + r * (around - 2 * DIMS * a[i]);
}
