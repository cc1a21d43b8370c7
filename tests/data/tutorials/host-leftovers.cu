// run: --grid 1 --block 1 --arg out=zeros[8] --arg scale=ones[1]
// expect: out = 12 -5 10 7 1 3 4 9
#include <algorithm>
#include <cuComplex.h>
#include <cufft.h>
#include <sys/socket.h>

#if !defined(__linux__) || !defined(__GNUC__)
#error This program is for Linux.
#endif

typedef int (*Listener)(socklen_t length);
const float scale[] = {2, 4};
constexpr int tile = std::max(3, 12);

struct Counter {
    int value;
    void *operator new(size_t bytes)
    {
        void *memory;
        cudaMallocManaged(&memory, bytes);
        return memory;
    }
    void operator delete(void *memory)
    {
        cudaFree(memory);
    }
};

// clang-format off
extern "C"__device__ int negate(register int x)
// clang-format on
{
    return -x;
}
__device__ int (*operation)(int) = negate;

static inline __global__ void leftovers(float *out, const float *scale)
{
    extern __shared__ int first[2];
    extern __shared__ int second[2];
    cufftComplex z = cuCmulf(make_cuComplex(1, 2), make_cuComplex(3, 4));
    Counter counter = {operation(-7)};
    const int warpSize = 9;
    first[0] = 3;
    second[0] = 4;
    __builtin_assume(counter.value > 0);
    out[0] = sizeof(char[tile]);
    out[1] = z.x;
    out[2] = cuCimagf(z);
    out[3] = counter.value;
    out[4] = scale[0];
    out[5] = first[0];
    out[6] = second[0];
    out[7] = warpSize;
}
