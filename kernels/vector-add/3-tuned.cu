// Step 3: each thread moves 16 bytes at a time.
//
// The sum is limited by memory, and memory is only busy when many
// bytes are on their way at once. A 16-byte load asks for four
// floats, or two doubles, with one instruction.

constexpr int WIDTH = 16 / sizeof(real);

// The alignment lets the compiler copy a Pack in one access.
struct __align__(16) Pack
{
    real v[WIDTH];
};

extern "C" __global__ void vector_add(const real *a, const real *b,
                                      real *out, size_t n)
{
    size_t first = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t stride = (size_t)gridDim.x * blockDim.x;

    for (size_t i = first * WIDTH; i < n; i += stride * WIDTH) {
        if (i + WIDTH <= n) {
            Pack x = *(const Pack *)&a[i];
            Pack y = *(const Pack *)&b[i];
            for (int j = 0; j < WIDTH; j++)
                x.v[j] += y.v[j];
            *(Pack *)&out[i] = x;
        } else {
            // What is left at the end does not fill a Pack.
            for (size_t j = i; j < n; j++)
                out[j] = a[j] + b[j];
        }
    }
}
