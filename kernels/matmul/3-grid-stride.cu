// Step 3: any grid computes the whole product.
//
// When a thread has finished its element, it moves on by the width
// of the grid, and then by its height. This is no faster. It frees
// the launch from the size of the matrices: try --grid 1, or 8x8.

extern "C" __global__ void matmul(const real *a, const real *b,
                                  real *out, int m, int n, int k)
{
    size_t left = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t top = (size_t)blockIdx.y * blockDim.y + threadIdx.y;
    size_t width = (size_t)gridDim.x * blockDim.x;
    size_t height = (size_t)gridDim.y * blockDim.y;

    for (size_t row = top; row < m; row += height) {
        for (size_t column = left; column < n; column += width) {
            real sum = 0;
            for (int i = 0; i < k; i++)
                sum += a[row * k + i] * b[(size_t)i * n + column];
            out[row * n + column] = sum;
        }
    }
}
