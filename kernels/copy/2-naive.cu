// Step 2: neighbouring threads copy neighbouring elements.
//
// A warp's loads now coalesce: 32 floats in a row are 4 sectors of
// 32 bytes, and every byte is used. An offset can make that 5
// sectors. A stride of 2 makes it 8, of which half is thrown away,
// and from a stride of 8 each thread needs a sector to itself.

extern "C" __global__ void copy(const real *a, real *out, size_t n,
                                size_t stride, size_t offset)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = a[offset + i * stride];
}
