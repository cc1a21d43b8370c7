// Step 2: a loop frees the grid from the size of the data.
//
// Each thread moves on by the width of the whole grid until the
// data ends. Any grid now gives the right answer, even a single
// thread, so the grid can be chosen to suit the GPU.

extern "C" __global__ void vector_add(const real *a, const real *b,
                                      real *out, size_t n)
{
    size_t first = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t stride = (size_t)gridDim.x * blockDim.x;

    for (size_t i = first; i < n; i += stride)
        out[i] = a[i] + b[i];
}
