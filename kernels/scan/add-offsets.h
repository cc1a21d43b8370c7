// Once the tiles' totals have been scanned too, totals[k] is the sum
// of everything before tile k + 1. Block k adds it to that tile.
extern "C" __global__ void add_offsets(real *out, size_t n,
                                       const real *totals)
{
    real offset = totals[blockIdx.x];
    size_t start = ((size_t)blockIdx.x + 1) * TILE;

    for (int j = 0; j < TILE; j += BLOCK) {
        size_t i = start + j + threadIdx.x;
        if (i < n)
            out[i] += offset;
    }
}
