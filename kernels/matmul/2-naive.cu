// Step 2: x and y change places, and the loads coalesce.
//
// threadIdx.x runs along a row of the output, so a warp reads
// neighbouring elements of `b`. The block may be a strip (256) or
// a patch (16x16). Every multiplication costs two loads from
// global memory, and that is what step 4 attacks.

extern "C" __global__ void matmul(const real *a, const real *b,
                                  real *out, int m, int n, int k)
{
    size_t column = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t row = (size_t)blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || column >= n)
        return;

    real sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[(size_t)i * n + column];
    out[row * n + column] = sum;
}
