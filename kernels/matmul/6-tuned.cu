// Step 6: keep the arithmetic units fed.
//
// Larger tiles: a thread computes 8 x 8 results, so 16 values
//   from shared memory pay for 64 multiply-adds.
// Vector loads: values move four at a time.
// Double buffering: the next tiles travel from global memory while
//   the present ones are multiplied.
//
// A block of 16 x 16 threads computes 128 x 128 results.

constexpr int SIDE = 128;
constexpr int HALF = SIDE / 2;
constexpr int THREADS = 256;
constexpr int DEPTH = sizeof(real) == 4 ? 16 : 8; // along k
constexpr int LOADS = SIDE * DEPTH / 4 / THREADS;

struct __align__(16) Quad
{
    real v[4];
};

// `a` is stored transposed, so that both are read along a row. Its
// padding spreads a warp's transposing stores over the banks.
struct __align__(16) Tiles
{
    real a[DEPTH][SIDE + 4];
    real b[DEPTH][SIDE];
};

// Four neighbours in a row. A block on the EDGE of the matrices
// tests each of them, and pads with zeros.
template <bool EDGE>
__device__ Quad load(const real *p, int rows_left, int columns_left)
{
    Quad quad;
    if constexpr (EDGE) {
        for (int i = 0; i < 4; i++)
            quad.v[i] = rows_left > 0 && i < columns_left ? p[i] : 0;
    } else {
        quad = *(const Quad *)p;
    }
    return quad;
}

template <bool EDGE>
__device__ void store(real *p, Quad quad, int rows_left,
                      int columns_left)
{
    if constexpr (EDGE) {
        for (int i = 0; i < 4; i++)
            if (rows_left > 0 && i < columns_left)
                p[i] = quad.v[i];
    } else {
        *(Quad *)p = quad;
    }
}

// The thread's results are four patches of 4 x 4, HALF apart, with
// the first at (x, y). Side by side, they would collide in banks.
__device__ __forceinline__ void multiply(const Tiles &tiles, int x,
                                         int y, Quad (&sum)[8][2])
{
#pragma unroll
    for (int i = 0; i < DEPTH; i++) {
        Quad a[2], b[2];
        for (int h = 0; h < 2; h++) {
            a[h] = *(const Quad *)&tiles.a[i][y + h * HALF];
            b[h] = *(const Quad *)&tiles.b[i][x + h * HALF];
        }
#pragma unroll
        for (int r = 0; r < 8; r++)
#pragma unroll
            for (int c = 0; c < 8; c++)
                sum[r][c / 4].v[c % 4] +=
                    a[r / 4].v[r % 4] * b[c / 4].v[c % 4];
    }
}

// The pointers start at the block's corner, and `rows` and
// `columns` count from there to the end of the output.
template <bool EDGE>
__device__ __forceinline__ void
compute_block(Tiles *tiles, const real *a, const real *b, real *out,
              int rows, int columns, int n, int k)
{
    // A warp covers 8 x 4 patches, and so shares most of its reads.
    int thread = threadIdx.y * 16 + threadIdx.x;
    int warp = thread / 32, lane = thread % 32;
    int x = (warp % 2 * 8 + lane / 2 % 8) * 4;
    int y = (warp / 2 * 4 + lane / 16 * 2 + lane % 2) * 4;

    // Where this thread's first Quad of each tile comes from.
    int a_row = thread / 2, a_column = thread % 2 * 4;
    int b_row = thread / 32, b_column = thread % 32 * 4;
    a += (size_t)a_row * k + a_column;
    b += (size_t)b_row * n + b_column;

    Quad sum[8][2] = {}, next_a[LOADS], next_b[LOADS];

    auto fetch = [&](int k_left) {
        for (int i = 0; i < LOADS; i++) {
            next_a[i] = load<EDGE>(a + 8 * i, rows - a_row,
                                   k_left - a_column - 8 * i);
            next_b[i] =
                load<EDGE>(b + (size_t)8 * i * n,
                           k_left - b_row - 8 * i, columns - b_column);
        }
        a += DEPTH;
        b += (size_t)DEPTH * n;
    };
    auto publish = [&](Tiles &to) {
        for (int i = 0; i < LOADS; i++) {
            for (int j = 0; j < 4; j++)
                to.a[a_column + 8 * i + j][a_row] = next_a[i].v[j];
            *(Quad *)&to.b[b_row + 8 * i][b_column] = next_b[i];
        }
        // One barrier a round is enough: nobody is still reading
        // these tiles, which the round before last used.
        __syncthreads();
    };

    int now = 0;
    fetch(k);
    publish(tiles[now]);
    for (int k_left = k - DEPTH; k_left > 0; k_left -= DEPTH) {
        fetch(k_left);
        multiply(tiles[now], x, y, sum);
        now ^= 1;
        publish(tiles[now]);
    }
    multiply(tiles[now], x, y, sum);

#pragma unroll
    for (int r = 0; r < 8; r++) {
        int row = y + r / 4 * HALF + r % 4;
        for (int h = 0; h < 2; h++)
            store<EDGE>(out + (size_t)row * n + x + h * HALF, sum[r][h],
                        rows - row, columns - x - h * HALF);
    }
}

// Out of line, the edge's tests do not take registers from the
// blocks inside, which are nearly all of them.
__device__ __noinline__ void
compute_edge_block(Tiles *tiles, const real *a, const real *b,
                   real *out, int rows, int columns, int n, int k)
{
    compute_block<true>(tiles, a, b, out, rows, columns, n, k);
}

// Two blocks of floats fit in an SM's registers; one of doubles.
extern "C" __global__ void __launch_bounds__(THREADS, 8 / sizeof(real))
    matmul(const real *a, const real *b, real *out, int m, int n, int k)
{
    __shared__ Tiles tiles[2];

    size_t top = (size_t)blockIdx.y * SIDE;
    size_t left = (size_t)blockIdx.x * SIDE;
    int rows = m - top, columns = n - left;
    a += top * k;
    b += left;
    out += top * n + left;

    bool aligned = n % 4 == 0 && k % DEPTH == 0;
    if (aligned && rows >= SIDE && columns >= SIDE)
        compute_block<false>(tiles, a, b, out, rows, columns, n, k);
    else
        compute_edge_block(tiles, a, b, out, rows, columns, n, k);
}
