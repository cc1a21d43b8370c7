// Step 1: one thread multiplies one element.
//
// Blocks and grid have as many dimensions as the arrays, so each
// thread reads its place off x, y and z. An axis that the arrays
// lack has length 1. x runs along a row, where elements are
// neighbours in memory: a block that is narrow in x wastes loads.

extern "C" __global__ void hadamard(const real *a, const real *b,
                                    const real *c, real *out,
                                    size_t depth, size_t height,
                                    size_t width)
{
    size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = blockIdx.y * blockDim.y + threadIdx.y;
    size_t z = blockIdx.z * blockDim.z + threadIdx.z;

    // The blocks at the far edges may reach past the arrays.
    if (x < width && y < height && z < depth) {
        size_t i = (z * height + y) * width + x;
        out[i] = FACTORS == 3 ? a[i] * b[i] * c[i] : a[i] * b[i];
    }
}
