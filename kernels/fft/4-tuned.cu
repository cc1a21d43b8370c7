// Step 4: up to eight doublings for each trip to memory.
//
// Each thread transforms 16 values in its registers. The threads
// then trade values through shared memory, and transform again, up
// to 16 at a time. So 2^24 elements need only three launches.

#include "complex.h"
#include "radix.h"

// The radix is 16 * TEAM: that many threads share a job.
constexpr int THREADS = 128;
constexpr int PITCH = THREADS + 1; // keeps columns in other banks

template <int TEAM>
__device__ void join_in_teams(const real2 *a, real2 *out, int n,
                              int span, real2 *shared)
{
    constexpr int RADIX = 16 * TEAM, JOBS = THREADS / TEAM;
    int jobs = n / RADIX, first = blockIdx.x * JOBS;

    // Neighbouring threads take neighbouring jobs, and so read
    // neighbouring elements.
    int job = first + threadIdx.x % JOBS, member = threadIdx.x / JOBS;
    if (job < jobs) {
        int k = job & (span - 1);
        real2 v[16];
#pragma unroll
        for (int i = 0; i < 16; i++)
            v[i] = a[job + (member + TEAM * i) * jobs];
        if (span > 1)
#pragma unroll
            for (int i = 1; i < 16; i++)
                v[i] = v[i] * turn(i * k, 16 * span);
        transform(v);
#pragma unroll
        for (int u = 0; u < 16; u++)
            shared[u * PITCH + threadIdx.x] =
                v[u] * turn(member * (k + u * span), RADIX * span);
    }
    // Each thread goes on with values from all of a team.
    __syncthreads();

    for (int i = threadIdx.x; i < 16 * JOBS; i += THREADS) {
        // Whichever way round makes the stores neighbours.
        int own = span == 1 ? i / 16 : i % JOBS;
        int u = span == 1 ? i % 16 : i / JOBS;
        job = first + own;
        if (job >= jobs)
            continue;

        real2 v[TEAM];
#pragma unroll
        for (int t = 0; t < TEAM; t++)
            v[t] = shared[u * PITCH + t * JOBS + own];
        transform(v);
        int k = job & (span - 1);
#pragma unroll
        for (int t = 0; t < TEAM; t++)
            out[(job - k) * RADIX + k + (u + 16 * t) * span] = v[t];
    }
}

extern "C" __global__ void __launch_bounds__(THREADS)
    fft(const real2 *a, real2 *out, int n, int span, int radix)
{
    __shared__ real2 shared[16 * PITCH];

    if (radix == 256)
        join_in_teams<16>(a, out, n, span, shared);
    else if (radix == 128)
        join_in_teams<8>(a, out, n, span, shared);
    else if (radix == 64)
        join_in_teams<4>(a, out, n, span, shared);
    else if (radix == 32)
        join_in_teams<2>(a, out, n, span, shared);
    else if (radix == 16)
        join_in_teams<1>(a, out, n, span, shared);
    else
        join_in_registers(a, out, n, span, radix);
}
