// Step 3: counts for each lane, and 16 bytes at a time.
//
// In step 2 a warp's atomics take turns whenever they fall in the
// same bank. Here every bin has 32 counters, one in each bank, and
// a lane uses only its own: no conflicts, whatever the bytes are.
// A thread loads 16 bytes at once, and asks for the next 16 before
// it counts them.

constexpr int BINS = 256;
constexpr int LANES = 32;

__device__ void count_word(int *mine, unsigned word)
{
    for (int shift = 0; shift < 32; shift += 8)
        atomicAdd(&mine[(word >> shift & 255) * LANES], 1);
}

extern "C" __global__ void __launch_bounds__(1024)
    histogram(const unsigned char *a, int *out, size_t n)
{
    __shared__ int counts[BINS * LANES];
    int *mine = counts + threadIdx.x % LANES;

    const uint4 *packs = (const uint4 *)a;
    size_t whole = n / 16;
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t stride = (size_t)gridDim.x * blockDim.x;
    uint4 next = i < whole ? packs[i] : uint4{};

    for (int j = threadIdx.x; j < BINS * LANES; j += blockDim.x)
        counts[j] = 0;

    // Nobody counts until every counter is zero.
    __syncthreads();

    for (; i < whole; i += stride) {
        uint4 pack = next;
        if (i + stride < whole)
            next = packs[i + stride];
        count_word(mine, pack.x);
        count_word(mine, pack.y);
        count_word(mine, pack.z);
        count_word(mine, pack.w);
    }

    // One thread arrives at the bytes that do not fill a pack.
    if (i == whole)
        for (size_t j = 16 * whole; j < n; j++)
            atomicAdd(&mine[a[j] * LANES], 1);

    // Nobody reads a count until everybody has finished counting.
    __syncthreads();

    // Each thread starts at a different lane, and so in its own bank.
    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
        int total = 0;
        for (int lane = 0; lane < LANES; lane++)
            total += counts[bin * LANES + (bin + lane) % LANES];
        if (total > 0)
            atomicAdd(&out[bin], total);
    }
}
