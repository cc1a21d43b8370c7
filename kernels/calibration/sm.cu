// Micro-benchmarks of L1, shared memory and the other units of an SM.
// Each kernel does its operation STEPS times in a round.
//
// `zero` is 0, which the compiler cannot know. Adding it to an address
// keeps the loads inside the loop. A result is stored only if it has a
// value that it never has.

#define STEPS 32
#define NEVER 123.456f

// Lanes are `stride` words apart.
extern "C" __global__ void load_from_l1(float *data, unsigned rounds,
                                        unsigned stride, unsigned zero)
{
    const float *word = data + threadIdx.x % 32 * stride;
    float sum = 0;
#pragma unroll 1
    for (unsigned round = 0; round < rounds; round++, word += zero) {
#pragma unroll
        for (int i = 0; i < STEPS; i++)
            sum += __ldg(word + 32 * i);
    }
    if (sum == NEVER)
        *data = sum;
}

#define WORDS (32 * (32 + STEPS))

__shared__ unsigned words[WORDS];

__device__ void clear_words()
{
    for (unsigned i = threadIdx.x; i < WORDS; i += blockDim.x)
        words[i] = 0;
    __syncthreads();
}

extern "C" __global__ void load_shared(float *data, unsigned rounds,
                                       unsigned stride, unsigned zero)
{
    clear_words();
    unsigned first = threadIdx.x % 32 * stride;
    float sum = 0;
#pragma unroll 1
    for (unsigned round = 0; round < rounds; round++, first += zero) {
#pragma unroll
        for (int i = 0; i < STEPS; i++)
            sum += __uint_as_float(words[first + 32 * i]);
    }
    if (sum == NEVER)
        *data = sum;
}

// Each load gives the offset of the next, in bytes.
extern "C" __global__ void follow_shared(float *data, unsigned rounds,
                                         unsigned, unsigned zero)
{
    clear_words();
    unsigned offset = zero * threadIdx.x;
    for (unsigned round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < STEPS; i++)
            offset = *(const unsigned *)((const char *)words + offset);
    }
    if (offset != 0)
        *data = NEVER;
}

// Each warp has its own 32 words, so that no two threads share one.
template <typename T>
__device__ void add_shared(T *data, unsigned rounds, T value)
{
    clear_words();
    T *word = (T *)words + threadIdx.x;
#pragma unroll 1
    for (unsigned round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < STEPS; i++)
            atomicAdd(word, value);
    }
    __syncthreads();
    if (*word == 1)
        *data = *word;
}

extern "C" __global__ void add_shared_integers(unsigned *data,
                                               unsigned rounds,
                                               unsigned, unsigned zero)
{
    add_shared(data, rounds, zero + 2);
}

extern "C" __global__ void
add_shared_floats(float *data, unsigned rounds, unsigned, unsigned zero)
{
    add_shared(data, rounds, zero + 2.0f);
}

// Each shuffle needs the one before. A full SM hides that with its
// other warps, and a single warp shows the latency.
extern "C" __global__ void shuffle_down(float *data, unsigned rounds)
{
    float value = threadIdx.x;
    for (unsigned round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < STEPS; i++)
            value = __shfl_down_sync(0xffffffff, value, 1);
    }
    if (value == NEVER)
        *data = value;
}

extern "C" __global__ void barrier(float *, unsigned rounds)
{
    for (unsigned round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < STEPS; i++)
            asm volatile("bar.sync 0;");
    }
}

__device__ float texture_sum;

// The texture has STEPS rows.
extern "C" __global__ void load_texture(cudaTextureObject_t texture,
                                        unsigned rounds, unsigned,
                                        unsigned zero)
{
    float x = threadIdx.x % 32, sum = 0;
#pragma unroll 1
    for (unsigned round = 0; round < rounds; round++, x += zero) {
#pragma unroll
        for (int i = 0; i < STEPS; i++)
            sum += tex2D<float>(texture, x, i);
    }
    if (sum == NEVER)
        texture_sum = sum;
}

__constant__ float constants[32 + STEPS];

// Every lane has another address.
extern "C" __global__ void load_constant(float *data, unsigned rounds,
                                         unsigned, unsigned zero)
{
    unsigned first = threadIdx.x % 32;
    float sum = 0;
#pragma unroll 1
    for (unsigned round = 0; round < rounds; round++, first += zero) {
#pragma unroll
        for (int i = 0; i < STEPS; i++)
            sum += constants[first + i];
    }
    if (sum == NEVER)
        *data = sum;
}
