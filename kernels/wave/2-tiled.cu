// Step 2: a block shares what it loads.
//
// In step 1 every cell is loaded by its own thread and by each of its
// neighbours. Here a block copies its tile into shared memory once,
// with a halo: the ring of cells just outside. On a recent card the
// L1 cache already does as much, so expect little gain. Either way
// the whole field goes through memory in every step.

extern "C" __global__ void wave(const real *a, real *previous,
                                real *out, int height, int width,
                                real courant)
{
    // The launch gives it room for the block and the halo.
    extern __shared__ real tile[];
    int pitch = blockDim.x + 2;
    int t = (DIMS == 2 ? threadIdx.y + 1 : 0) * pitch + threadIdx.x + 1;

    size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = (size_t)blockIdx.y * blockDim.y + threadIdx.y;
    size_t i = y * width + x;
    bool exists = x < width && y < height;
    bool moves = x > 0 && x + 1 < width &&
                 (DIMS == 2 ? y > 0 && y + 1 < height : y == 0);

    if (exists)
        tile[t] = a[i];

    // The threads along each side of the block fetch the halo.
    if (moves && threadIdx.x == 0)
        tile[t - 1] = a[i - 1];
    if (moves && threadIdx.x == blockDim.x - 1)
        tile[t + 1] = a[i + 1];
    if (moves && DIMS == 2 && threadIdx.y == 0)
        tile[t - pitch] = a[i - width];
    if (moves && DIMS == 2 && threadIdx.y == blockDim.y - 1)
        tile[t + pitch] = a[i + width];

    // Nobody reads a neighbour until everybody has written.
    __syncthreads();

    if (moves) {
        real around = tile[t - 1] + tile[t + 1];
        if (DIMS == 2)
            around += tile[t - pitch] + tile[t + pitch];
        real laplacian = around - 2 * DIMS * tile[t];
        out[i] =
            2 * tile[t] - previous[i] + courant * courant * laplacian;
    } else if (exists) {
        out[i] = tile[t]; // The border stays.
    }
}
