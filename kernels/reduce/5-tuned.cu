// Step 5: each thread adds many elements before the tree.
//
// With one element a thread, the tree is most of the work. Here the
// blocks loop over tiles, each thread with four 16-byte loads on
// their way at once, and the tree runs once at the end. Memory now
// sets the pace. A second launch, of one block, adds the sums.

constexpr int WIDTH = 16 / sizeof(real);
constexpr int LOADS = 4;
constexpr int TILE = BLOCK * LOADS * WIDTH;

// The alignment lets the compiler load a Pack in one access.
struct __align__(16) Pack
{
    real v[WIDTH];
};

// This thread's share of a tile that has `left` elements or more.
__device__ real tile_share(const real *tile, size_t left)
{
    real sum = 0;
    if (left < TILE) {
        for (int i = threadIdx.x; i < (int)left; i += BLOCK)
            sum += tile[i];
        return sum;
    }

    Pack packs[LOADS];
    for (int k = 0; k < LOADS; k++)
        packs[k] = ((const Pack *)tile)[k * BLOCK + threadIdx.x];
    for (int k = 0; k < LOADS; k++)
        for (int j = 0; j < WIDTH; j++)
            sum += packs[k].v[j];
    return sum;
}

// Lane 0 gets the sum of the warp's 32 values.
__device__ real warp_sum(real value)
{
    for (int gap = 16; gap > 0; gap /= 2)
        value += __shfl_down_sync(0xffffffff, value, gap);
    return value;
}

extern "C" __global__ void __launch_bounds__(BLOCK)
    reduce(const real *a, real *out, size_t n)
{
    __shared__ real warp_sums[BLOCK / 32];

    // A block that has no tile writes no sum.
    size_t first = (size_t)blockIdx.x * TILE;
    if (first >= n)
        return;

    real sum = 0;
    for (size_t i = first; i < n; i += (size_t)gridDim.x * TILE)
        sum += tile_share(a + i, n - i);

    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    sum = warp_sum(sum);
    if (lane == 0)
        warp_sums[warp] = sum;

    // The first warp goes on once every warp has left its sum.
    __syncthreads();

    if (warp == 0) {
        sum = warp_sum(lane < BLOCK / 32 ? warp_sums[lane] : 0);
        if (lane == 0)
            out[blockIdx.x] = sum;
    }
}
