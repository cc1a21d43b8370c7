// Bandwidth: the whole card reads the working set again and again.
//
// Each block goes on where the one before it stops, and the end of
// the array wraps round to its start. So all the other bytes are read
// before a byte is read again. No load waits for another.

constexpr unsigned THREADS = 256;

extern "C" __global__ void sweep(const uint4 *a, unsigned *out,
                                 int packs, int loads)
{
    __shared__ unsigned sums[THREADS];
    unsigned t = threadIdx.x, n = packs, sum = 0;
    unsigned i = ((size_t)blockIdx.x * loads * THREADS + t) % n;
    unsigned step = THREADS % n;

#pragma unroll 8
    for (int k = 0; k < loads; k++) {
        uint4 pack = a[i];
        sum += pack.x + pack.y + pack.z + pack.w;
        // Below n, the unsigned i - n is huge, and min() keeps i.
        i += step;
        i = min(i, i - n);
    }

    // The sum shows that every byte was read.
    sums[t] = sum;
    __syncthreads();
    if (t < 32) {
        for (unsigned other = t + 32; other < THREADS; other += 32)
            sum += sums[other];
        for (int lanes = 16; lanes > 0; lanes /= 2)
            sum += __shfl_down_sync(0xffffffff, sum, lanes);
        if (t == 0)
            atomicAdd(&out[1], sum);
    }
}
