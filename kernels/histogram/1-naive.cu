// Step 1: one thread counts one byte.
//
// Many threads meet the same value, so the increment has to be an
// atomic. Atomics on one address take turns, and the whole GPU
// shares 256 addresses; if all bytes are alike, it shares one.
// The host sets the counts to zero first.

extern "C" __global__ void histogram(const unsigned char *a, int *out,
                                     size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&out[a[i]], 1);
}
