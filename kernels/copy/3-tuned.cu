// Step 3: each thread moves 16 bytes at a time.
//
// Memory is only busy when many bytes are on their way at once.
// Where the elements are adjacent and aligned, one instruction asks
// for 16 bytes. Elsewhere a thread starts several loads before its
// first store. Nothing wins back the sectors that a stride wastes.

constexpr int WIDTH = 16 / sizeof(real);

// The alignment lets the compiler copy a Pack in one access.
struct __align__(16) Pack
{
    real v[WIDTH];
};

extern "C" __global__ void copy(const real *a, real *out, size_t n,
                                size_t stride, size_t offset)
{
    bool packs = stride == 1 && offset % WIDTH == 0;
    unsigned t = threadIdx.x;
    size_t tile = blockDim.x * WIDTH;
    a += offset;

    for (size_t start = blockIdx.x * tile; start < n;
         start += gridDim.x * tile) {
        if (packs && start + tile <= n) {
            ((Pack *)&out[start])[t] = ((const Pack *)&a[start])[t];
            continue;
        }

        // A thread's elements are a block apart, so that at each
        // load the warp's are side by side.
        real held[WIDTH];
        for (int j = 0; j < WIDTH; j++) {
            size_t i = start + j * blockDim.x + t;
            held[j] = i < n ? a[i * stride] : 0;
        }
        for (int j = 0; j < WIDTH; j++) {
            size_t i = start + j * blockDim.x + t;
            if (i < n)
                out[i] = held[j];
        }
    }
}
