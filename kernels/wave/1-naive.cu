// Step 1: one thread takes one cell through one step in time.
//
// A cell keeps its velocity, a - previous, and is pulled towards the
// mean of its neighbours. Each step is a launch, as the end of a
// launch is the only barrier that all blocks share. A thread reads
// only its own cell of `previous`, so `out` can be the same array.
//
// DIMS is 1 or 2. In one dimension the height is 1.

extern "C" __global__ void wave(const real *a, real *previous,
                                real *out, int height, int width,
                                real courant)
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
    real laplacian = around - 2 * DIMS * a[i];
    out[i] = 2 * a[i] - previous[i] + courant * courant * laplacian;
}
