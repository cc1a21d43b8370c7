// Latency: one thread follows a chain through the working set.
//
// Each 128-byte line starts with the index of the next line, which
// lies `stride` words further on. A load cannot start before the one
// before it has arrived, so the time for each step is the latency of
// whichever level holds the working set.

extern "C" __global__ void chase(const unsigned *a, unsigned *out,
                                 size_t words, size_t stride,
                                 int warm_up, int steps)
{
    // The caches start empty. The whole block reads the chain's last
    // lines, in order, as if the thread had just been round once.
    unsigned sum = 0;
    size_t back = words - stride;
#pragma unroll 4
    for (int k = warm_up - (int)threadIdx.x; k > 0; k -= blockDim.x)
        sum += a[k * back % words];
    atomicAdd(&out[1], sum);
    __syncthreads();

    if (threadIdx.x == 0) {
        unsigned i = 0;
        for (int step = 0; step < steps; step++)
            i = a[i];
        out[0] = i;
    }
}
