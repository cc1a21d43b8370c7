// Step 4: a block shares what it loads.
//
// The block is TILE x TILE threads. It copies one tile of `a` and
// one of `b` into shared memory, an element a thread, and every
// thread then uses a whole row and column of them. Global memory
// is read TILE times less often.

extern "C" __global__ void matmul(const real *a, const real *b,
                                  real *out, int m, int n, int k)
{
    __shared__ real a_tile[TILE][TILE];
    __shared__ real b_tile[TILE][TILE];

    int x = threadIdx.x, y = threadIdx.y;
    size_t column = (size_t)blockIdx.x * TILE + x;
    size_t row = (size_t)blockIdx.y * TILE + y;

    // Threads outside the output stay: they have loading to do.
    real sum = 0;
    for (int start = 0; start < k; start += TILE) {
        bool in_a = row < m && start + x < k;
        bool in_b = column < n && start + y < k;
        a_tile[y][x] = in_a ? a[row * k + start + x] : 0;
        b_tile[y][x] = in_b ? b[(size_t)(start + y) * n + column] : 0;

        // Nobody reads the tiles until everybody has written.
        __syncthreads();

        for (int i = 0; i < TILE; i++)
            sum += a_tile[y][i] * b_tile[i][x];

        // Nobody overwrites them until everybody has read.
        __syncthreads();
    }

    if (row < m && column < n)
        out[row * n + column] = sum;
}
