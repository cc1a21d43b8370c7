// Step 4: copy and compute at the same time.
//
// The kernel is step 1 again; what changes is the host's side. It
// cuts the vectors into 8 parts and deals them to 4 streams:
//
//     cudaMemcpyAsync(a + first, ..., stream);
//     cudaMemcpyAsync(b + first, ..., stream);
//     vector_add<<<grid, block, 0, stream>>>(a + first, ...);
//     cudaMemcpyAsync(host_out + first, ..., stream);
//
// One stream keeps its order, but different streams overlap: a
// part comes down while the next goes up. That needs pinned memory.

extern "C" __global__ void vector_add(const real *a, const real *b,
                                      real *out, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = a[i] + b[i];
}
