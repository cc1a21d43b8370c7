// test-error-bounds.c puts this before each kernel here. The block's
// width chooses what the kernel does, so that one compilation serves
// for all. From CORRECT on, each mode adds in another order.
enum {
    DROPS_ONE,
    DROPS_HALF,
    WRITES_ZEROS,
    CORRECT
};
#define MODE ((int)blockDim.x - 32)
#define X ((size_t)blockIdx.x * blockDim.x + threadIdx.x)
#define Y ((size_t)blockIdx.y * blockDim.y + threadIdx.y)

__device__ bool drops(size_t term, size_t count)
{
    return MODE == WRITES_ZEROS ||
           (MODE == DROPS_HALF && term % 2 == 1) ||
           (MODE == DROPS_ONE && term == count * 2 / 3);
}
