// Step 1: one thread computes one element, the wrong way round.
//
// `a` is m x k, `b` is k x n, and all are stored row by row.
// threadIdx.x runs down a column of the output, so the threads of
// a warp read values of `a` that lie k elements apart. Memory comes
// in sectors of 32 bytes, and each thread needs one to itself.

extern "C" __global__ void matmul(const real *a, const real *b,
                                  real *out, int m, int n, int k)
{
    size_t row = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t column = (size_t)blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || column >= n)
        return;

    real sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[(size_t)i * n + column];
    out[row * n + column] = sum;
}
