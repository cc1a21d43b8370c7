// Step 6: keep the arithmetic units fed.
//
// Larger tiles: a thread computes up to 8 x 8 results, so 16 values
//   from shared memory pay for 64 multiply-adds. Small products get
//   smaller tiles, or they would leave most of the GPU idle.
// Vector loads: values move 16 bytes at a time.
// Double buffering, twice: the next tiles travel to shared memory,
//   and the next values to registers, while these are multiplied.
//
// The block is 16 x 16 threads, each with DOWN x ACROSS results.
// WIDE elements of a row of `b` can be copied at once.

#include "copy-ahead.h"

constexpr int THREADS = 256;
constexpr int HEIGHT = 16 * DOWN, WIDTH = 16 * ACROSS;
// Along k. Small tiles go deeper, so as to wait less often.
constexpr int DEPTH = (DOWN < 4 ? 128 : 64) / sizeof(real);

// A thread's results lie in patches of up to 4 x 4, 64 apart. Side
// by side, their values would collide in banks.
constexpr int TALL = DOWN < 4 ? DOWN : 4;
constexpr int LONG = ACROSS < 4 ? ACROSS : 4;

// `a` is stored transposed, so that both are read along a row. Its
// padding spreads a warp's transposing stores over the banks.
struct __align__(16) Tiles
{
    real a[DEPTH][HEIGHT + 4];
    real b[DEPTH][WIDTH];
};

// What a thread needs for one step along k.
struct Values {
    Run<TALL> a[DOWN / TALL];
    Run<LONG> b[ACROSS / LONG];
};

__device__ __forceinline__ Values read(const Tiles &tiles, int i, int x,
                                       int y)
{
    Values values;
    for (int p = 0; p < DOWN / TALL; p++)
        values.a[p] = *(const Run<TALL> *)&tiles.a[i][y + 64 * p];
    for (int p = 0; p < ACROSS / LONG; p++)
        values.b[p] = *(const Run<LONG> *)&tiles.b[i][x + 64 * p];
    return values;
}

// To and fro, so that each multiply-add shares an operand with the
// one before, and need not read that register again.
__device__ __forceinline__ void multiply(const Values &values,
                                         real (&sum)[DOWN][ACROSS])
{
#pragma unroll
    for (int p = 0; p < DOWN * ACROSS; p++) {
        int r = p / ACROSS;
        int c = r % 2 ? ACROSS - 1 - p % ACROSS : p % ACROSS;
        sum[r][c] += values.a[r / TALL].v[r % TALL] *
                     values.b[c / LONG].v[c % LONG];
    }
}

// One thread's share in filling the tiles. Beyond the last row or
// column it repeats that one: such results are never stored.
struct Loader {
    static constexpr int A_ROWS = THREADS / 8;
    static constexpr int B_ROWS = THREADS * WIDE / WIDTH;
    const real *from_a[HEIGHT / A_ROWS], *from_b;
    int a_row, a_column, b_row, b_column, n;

    __device__ Loader(const real *a, const real *b, int thread, int top,
                      int left, int m, int n, int k)
        : a_row(thread / 8), a_column(thread % 8),
          b_row(thread * WIDE / WIDTH), b_column(thread * WIDE % WIDTH),
          n(n)
    {
        for (int i = 0; i < HEIGHT / A_ROWS; i++) {
            size_t row = min(top + a_row + i * A_ROWS, m - 1);
            from_a[i] = a + row * k + a_column;
        }
        from_b = b + (size_t)b_row * n + min(left + b_column, n - WIDE);
    }

    // The next `depth` steps along k, and zeros for the rest.
    __device__ __forceinline__ void begin(Tiles &to, int depth)
    {
#pragma unroll
        for (int i = 0; i < HEIGHT / A_ROWS; i++) {
            for (int j = 0; j < DEPTH; j += 8)
                begin_copy<1>(&to.a[a_column + j][a_row + i * A_ROWS],
                              from_a[i] + j,
                              depth == DEPTH || a_column + j < depth);
            from_a[i] += depth;
        }
#pragma unroll
        for (int i = 0; i < DEPTH; i += B_ROWS)
            if (B_ROWS <= DEPTH || b_row < DEPTH)
                begin_copy<WIDE>(&to.b[b_row + i][b_column],
                                 from_b + (size_t)i * n,
                                 depth == DEPTH || b_row + i < depth);
        from_b += (size_t)depth * n;
    }
};

// Two blocks of floats fit in an SM's registers; one of doubles.
extern "C" __global__ void __launch_bounds__(THREADS, 8 / sizeof(real))
    matmul(const real *a, const real *b, real *out, int m, int n, int k)
{
    __shared__ Tiles tiles[2];

    // A warp covers 8 x 4 patches, and so shares most of its reads.
    int thread = threadIdx.y * 16 + threadIdx.x;
    int warp = thread / 32, lane = thread % 32;
    int x = (warp % 2 * 8 + lane / 2 % 8) * LONG;
    int y = (warp / 2 * 4 + lane / 16 * 2 + lane % 2) * TALL;
    int top = blockIdx.y * HEIGHT, left = blockIdx.x * WIDTH;
    Loader loader(a, b, thread, top, left, m, n, k);

    // The odd part of k goes first, so that the loop needs no tests.
    int odd = (k - 1) % DEPTH + 1, now = 0;
    loader.begin(tiles[now], odd);
    await_copies();

    real sum[DOWN][ACROSS] = {};
    Values next = read(tiles[now], 0, x, y);
#pragma unroll 1
    for (int rest = k - odd; rest >= 0; rest -= DEPTH) {
        if (rest > 0)
            loader.begin(tiles[1 - now], DEPTH);
#pragma unroll
        for (int i = 1; i <= DEPTH; i++) {
            Values values = next;
            // One barrier a round is enough: past it, nobody reads
            // the tiles that the next round fills.
            if (i == DEPTH) {
                await_copies();
                now ^= rest > 0; // At the end, there is no other.
            }
            next = read(tiles[now], i % DEPTH, x, y);
            multiply(values, sum);
        }
    }

    // A wide store needs its values in neighbouring registers. If
    // those were the sums' own, the multiply-adds would collide in
    // register banks. A factor that the compiler cannot see to be 1
    // gives the store copies.
    constexpr int STORED = WIDE < 2 ? WIDE : 2;
    real one = k > 0;
#pragma unroll
    for (int r = 0; r < DOWN; r++) {
        size_t row = top + y + r / TALL * 64 + r % TALL;
#pragma unroll
        for (int c = 0; c < ACROSS; c += STORED) {
            int column = left + x + c / LONG * 64 + c % LONG;
            Run<STORED> run;
            for (int j = 0; j < STORED; j++)
                run.v[j] = one * sum[r][c + j];
            if (row < m && column < n)
                *(Run<STORED> *)&out[row * n + column] = run;
        }
    }
}
