// Step 3: one more column ends the bank conflicts.
//
// The only change is the `+ 1`. With rows of 33 words, each row of
// the tile starts one bank further on, so a column's 32 elements
// lie in 32 different banks and are read at once.

constexpr int TILE = 32;
constexpr int STEP = 8; // the block is TILE x STEP threads

extern "C" __global__ void transpose(const real *a, real *out, int rows,
                                     int columns)
{
    __shared__ real tile[TILE][TILE + 1];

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
