// Step 5: a thread computes 4 x 4 elements, in registers.
//
// With shared tiles, each multiply-add still costs two loads from
// shared memory. Here 4 values of `a` and 4 of `b` pay for 16.
//
// A block of 16 x 16 threads computes 64 x 64 elements. Those of one
// thread lie 16 apart, so that neighbouring threads still touch
// neighbouring elements.

constexpr int THREADS = 16; // along a side, and the tiles' depth
constexpr int EACH = 4;
constexpr int SIDE = THREADS * EACH;

extern "C" __global__ void matmul(const real *a, const real *b,
                                  real *out, int m, int n, int k)
{
    __shared__ real a_tile[SIDE][THREADS];
    __shared__ real b_tile[THREADS][SIDE];

    int x = threadIdx.x, y = threadIdx.y;
    size_t left = (size_t)blockIdx.x * SIDE + x;
    size_t top = (size_t)blockIdx.y * SIDE + y;

    real sum[EACH][EACH] = {};
    for (int start = 0; start < k; start += THREADS) {
        for (int e = 0; e < SIDE; e += THREADS) {
            bool in_a = top + e < m && start + x < k;
            bool in_b = left + e < n && start + y < k;
            size_t at_a = (top + e) * k + start + x;
            size_t at_b = (size_t)(start + y) * n + left + e;
            a_tile[y + e][x] = in_a ? a[at_a] : 0;
            b_tile[y][x + e] = in_b ? b[at_b] : 0;
        }
        // Nobody reads the tiles until everybody has written.
        __syncthreads();

        for (int i = 0; i < THREADS; i++) {
            real from_a[EACH], from_b[EACH];
            for (int e = 0; e < EACH; e++) {
                from_a[e] = a_tile[y + e * THREADS][i];
                from_b[e] = b_tile[i][x + e * THREADS];
            }
            for (int r = 0; r < EACH; r++)
                for (int c = 0; c < EACH; c++)
                    sum[r][c] += from_a[r] * from_b[c];
        }
        // Nobody overwrites them until everybody has read.
        __syncthreads();
    }

    for (int r = 0; r < EACH; r++) {
        for (int c = 0; c < EACH; c++) {
            size_t row = top + r * THREADS;
            size_t column = left + c * THREADS;
            if (row < m && column < n)
                out[row * n + column] = sum[r][c];
        }
    }
}
