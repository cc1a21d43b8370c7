// Step 4: larger tiles, moved 16 bytes at a time.
//
// Each thread has several 16-byte loads on their way at once, and
// memory sees runs twice as long. The block is 8 x 32 threads, so a
// warp takes 128 bytes from each of 4 rows. With the padding, that
// falls in 32 different banks, along the tile's rows and columns.

constexpr int TILE = 64;
constexpr int ACROSS = 8, DOWN = 32; // the block

// The alignment lets the compiler copy a Pack in one access.
template <int WIDTH> struct __align__(WIDTH * sizeof(real)) Pack
{
    real v[WIDTH];
};

// Moves `height` x `width` elements, WIDTH at a time.
template <int WIDTH>
__device__ __forceinline__ void
turn(real (*tile)[TILE + 1], const real *a, real *out, size_t rows,
     size_t columns, int height, int width)
{
    for (int dy = 0; dy < TILE; dy += DOWN)
        for (int dx = 0; dx < TILE; dx += ACROSS * WIDTH) {
            int y = dy + threadIdx.y, x = dx + threadIdx.x * WIDTH;
            if (WIDTH > 1 || (y < height && x < width)) {
                auto pack = *(const Pack<WIDTH> *)&a[y * columns + x];
                for (int j = 0; j < WIDTH; j++)
                    tile[y][x + j] = pack.v[j];
            }
        }

    // Each thread writes out elements that others read in.
    __syncthreads();

    for (int dy = 0; dy < TILE; dy += DOWN)
        for (int dx = 0; dx < TILE; dx += ACROSS * WIDTH) {
            int y = dy + threadIdx.y, x = dx + threadIdx.x * WIDTH;
            if (WIDTH > 1 || (y < width && x < height)) {
                Pack<WIDTH> pack;
                for (int j = 0; j < WIDTH; j++)
                    pack.v[j] = tile[x + j][y];
                *(Pack<WIDTH> *)&out[y * rows + x] = pack;
            }
        }
}

extern "C" __global__ void transpose(const real *a, real *out, int rows,
                                     int columns)
{
    __shared__ real tile[TILE][TILE + 1];
    constexpr int WIDE = 16 / sizeof(real);

    // The tile's corner in `a`, and what lies beyond it.
    int top = blockIdx.x * TILE, left = blockIdx.y * TILE;
    int height = rows - top, width = columns - left;
    a += (size_t)top * columns + left;
    out += (size_t)left * rows + top;

    // Only whole tiles whose rows are aligned can go in wide Packs.
    // The whole block decides alike, so all meet at one barrier.
    if (height >= TILE && width >= TILE && rows % WIDE == 0 &&
        columns % WIDE == 0)
        turn<WIDE>(tile, a, out, rows, columns, height, width);
    else
        turn<1>(tile, a, out, rows, columns, height, width);
}
