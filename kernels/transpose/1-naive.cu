// Step 1: one thread moves one element.
//
// Threads lie over the output, so a warp writes along a row of it,
// which coalesces. But that row is a column of `a`: the warp's 32
// loads are each a whole row apart. Swapping x and y would only
// move the trouble to the stores.

extern "C" __global__ void transpose(const real *a, real *out, int rows,
                                     int columns)
{
    // The element's place in `a`.
    size_t row = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t column = (size_t)blockIdx.y * blockDim.y + threadIdx.y;

    if (row < rows && column < columns)
        out[column * rows + row] = a[row * columns + column];
}
