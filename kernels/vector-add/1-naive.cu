// Step 1: one thread adds one element.
//
// The loop of the CPU version is gone. Each thread works out which
// element is its own, and neighbouring threads take neighbouring
// elements, so a warp's 32 loads merge into a few transactions.

extern "C" __global__ void vector_add(const real *a, const real *b,
                                      real *out, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;

    // The last block may reach past the end.
    if (i < n)
        out[i] = a[i] + b[i];
}
