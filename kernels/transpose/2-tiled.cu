// Step 2: a block turns a tile in shared memory.
//
// The block reads a tile of `a` along its rows and writes it along
// the rows of `out`, so both coalesce. The walk down a column now
// happens in shared memory. But that has 32 banks, and a column of
// this tile lies all in one: a warp's 32 reads take turns.

constexpr int TILE = 32;
constexpr int STEP = 8; // the block is TILE x STEP threads

extern "C" __global__ void transpose(const real *a, real *out, int rows,
                                     int columns)
{
    __shared__ real tile[TILE][TILE];

    // The tile's corner in `a`.
    size_t top = (size_t)blockIdx.x * TILE;
    size_t left = (size_t)blockIdx.y * TILE;
    int x = threadIdx.x;

    for (int down = 0; down < TILE; down += STEP) {
        int y = down + threadIdx.y;
        if (top + y < rows && left + x < columns)
            tile[y][x] = a[(top + y) * columns + left + x];
    }

    // Each thread writes out elements that others read in.
    __syncthreads();

    for (int down = 0; down < TILE; down += STEP) {
        int y = down + threadIdx.y;
        if (left + y < columns && top + x < rows)
            out[(left + y) * rows + top + x] = tile[x][y];
    }
}
