// Micro-benchmarks of the clock, of launches and of starting blocks.

extern "C" __global__ void empty()
{
}

// Keeps the arithmetic units busy, and reports how many cycles that
// took. All its blocks are resident at once.
extern "C" __global__ void count_cycles(long long *cycles,
                                        unsigned rounds)
{
    long long start = clock64();
    float x = threadIdx.x * 0.001f, y = 0.5f;
    for (unsigned round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 64; i++) {
            x = x * x - 1.5f;
            y = y * y - x * 0.25f;
        }
    }
    __syncthreads();
    if ((blockIdx.x == 0 && threadIdx.x == 0) || x + y == 123.0f)
        *cycles = clock64() - start;
}

// Lasts for so many cycles, whatever else the SM does.
extern "C" __global__ void wait_cycles(void *, unsigned,
                                       unsigned cycles)
{
    unsigned start = clock();
    while ((unsigned)clock() - start < cycles)
        continue;
}
