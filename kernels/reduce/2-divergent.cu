// Step 2: a block adds its elements as a tree, in shared memory.
//
// Neighbours are added in pairs, then the pairs in pairs: 256
// elements take 8 rounds. Each block writes one sum, and the host
// launches the kernel again on those sums until one is left.
//
// The busy threads are every 2nd, then every 4th, and so on. Warps
// diverge: each keeps running for the sake of a few of its threads.

extern "C" __global__ void reduce(const real *a, real *out, size_t n)
{
    __shared__ real sums[BLOCK];

    unsigned t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * BLOCK + t;
    sums[t] = i < n ? a[i] : 0;

    for (unsigned gap = 1; gap < BLOCK; gap *= 2) {
        // A round reads what other threads wrote in the one before.
        __syncthreads();

        if (t % (2 * gap) == 0 && t + gap < BLOCK)
            sums[t] += sums[t + gap];
    }

    if (t == 0)
        out[blockIdx.x] = sums[0];
}
