// Micro-benchmarks of L2, of DRAM and of the host's memory. The size
// of the working set decides which of them is measured.
//
// A result is stored only if it has a value that it never has. That
// keeps the compiler from removing the loads.

#define NEVER 0x12345678u

// A block reads or writes a piece of 4 × 16 bytes for each thread. It
// does `rounds` of the array's `pieces`, a grid apart.
__device__ uint4 *find_piece(uint4 *data, unsigned round,
                             unsigned pieces)
{
    size_t piece = (blockIdx.x + round * gridDim.x) % pieces;
    return data + piece * 4 * blockDim.x + threadIdx.x;
}

extern "C" __global__ void read_pieces(uint4 *data, unsigned rounds,
                                       unsigned pieces)
{
    unsigned sum = 0;
#pragma unroll 1
    for (unsigned round = 0; round < rounds; round++) {
        const uint4 *piece = find_piece(data, round, pieces);
        uint4 values[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            values[i] = __ldcg(piece + i * blockDim.x);
#pragma unroll
        for (int i = 0; i < 4; i++)
            sum +=
                values[i].x ^ values[i].y ^ values[i].z ^ values[i].w;
    }
    if (sum == NEVER && rounds > 0)
        data->x = sum;
}

extern "C" __global__ void write_pieces(uint4 *data, unsigned rounds,
                                        unsigned pieces)
{
    unsigned word =
        (blockIdx.x * blockDim.x + threadIdx.x) * 2654435761u;
#pragma unroll 1
    for (unsigned round = 0; round < rounds; round++) {
        uint4 *piece = find_piece(data, round, pieces);
#pragma unroll
        for (int i = 0; i < 4; i++)
            piece[i * blockDim.x] =
                make_uint4(word, ~word, word * 3, word + round);
    }
}

// Each thread copies 16 bytes to a place `distance` elements further.
extern "C" __global__ void copy(uint4 *data, unsigned,
                                unsigned distance)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    data[i + distance] = data[i];
}

// Each thread reads four words. Lanes are `stride` words apart.
extern "C" __global__ void read_strided(unsigned *data, unsigned,
                                        unsigned stride)
{
    size_t first = (size_t)blockIdx.x * 4 * blockDim.x + threadIdx.x;
    unsigned sum = 0;
#pragma unroll
    for (int i = 0; i < 4; i++)
        sum += __ldcg(data + (first + i * blockDim.x) * stride);
    if (sum == NEVER)
        *data = sum;
}

// Gives each thread its own sequence of indices below `words`.
struct RandomIndices {
    unsigned state, words;

    __device__ RandomIndices(unsigned count) : words(count)
    {
        state = (blockIdx.x * blockDim.x + threadIdx.x) * 2654435761u;
        state = (state ^ state >> 15) * 2246822519u;
        state ^= state >> 13;
    }

    __device__ unsigned next()
    {
        state = state * 1664525u + 1013904223u;
        return __umulhi(state, words);
    }
};

// These three make four accesses in a round.
extern "C" __global__ void read_random(unsigned *data, unsigned rounds,
                                       unsigned words)
{
    RandomIndices indices(words);
    unsigned sum = 0;
#pragma unroll 4
    for (unsigned i = 0; i < 4 * rounds; i++)
        sum += __ldcg(data + indices.next());
    if (sum == NEVER)
        *data = sum;
}

extern "C" __global__ void write_random(unsigned *data, unsigned rounds,
                                        unsigned words)
{
    RandomIndices indices(words);
#pragma unroll 4
    for (unsigned i = 0; i < 4 * rounds; i++)
        data[indices.next()] = i;
}

extern "C" __global__ void add_random(unsigned *data, unsigned rounds,
                                      unsigned words)
{
    RandomIndices indices(words);
#pragma unroll 4
    for (unsigned i = 0; i < 4 * rounds; i++)
        atomicAdd(data + indices.next(), i + 1);
}

// Neighbouring threads add to neighbouring words, once in a round.
// `words` is a power of two.
extern "C" __global__ void add_in_order(float *data, unsigned rounds,
                                        unsigned words)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned round = 0; round < rounds; round++) {
        atomicAdd(data + (i & (words - 1)), 1.0f);
        i += gridDim.x * blockDim.x;
    }
}

// Links `lines` lines of 128 bytes into one ring, in a scattered
// order. `lines` is a power of two, and there is a thread for each.
extern "C" __global__ void link_lines(unsigned long long *data,
                                      unsigned, unsigned lines)
{
    size_t line = blockIdx.x * blockDim.x + threadIdx.x;
    size_t next = (line * 1664525u + 1013904223u) & (lines - 1);
    data[16 * line] = (unsigned long long)(data + 16 * next);
}

// Follows that ring for 16 links in a round. Each load needs the
// result of the one before.
template <bool uses_l1>
__device__ void follow(unsigned long long *data, unsigned rounds)
{
    const unsigned long long *link = data;
    for (unsigned round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 16; i++)
            link = (const unsigned long long *)(uses_l1 ? __ldg(link)
                                                        : __ldcg(link));
    }
    if (!link)
        *data = 0;
}

extern "C" __global__ void follow_in_l1(unsigned long long *data,
                                        unsigned rounds)
{
    follow<true>(data, rounds);
}

extern "C" __global__ void follow_past_l1(unsigned long long *data,
                                          unsigned rounds)
{
    follow<false>(data, rounds);
}

// A warp reads 16 lines in a round, one after the other, through
// `bytes` and around again. Each address depends on the load before.
extern "C" __global__ void reread_in_l1(unsigned *data, unsigned rounds,
                                        unsigned bytes, unsigned zero)
{
    unsigned first = 0;
#pragma unroll 1
    for (unsigned i = 0; i < 16 * rounds; i++) {
        first += 32 + __ldg(data + first + threadIdx.x) * zero;
        first = first < bytes / 4 ? first : 0;
    }
    if (first == NEVER)
        *data = first;
}
