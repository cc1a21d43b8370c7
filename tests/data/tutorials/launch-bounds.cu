// run: --size 300 --block 128 --arg out=zeros --arg n=size
// expect: out[298:300] = 88804 89401
static const unsigned THREADS = 128;

__device__ __forceinline__ uint square(uint x)
{
    return x * x;
}
__device__ __noinline__ uint same(uint x)
{
    return x;
}

__global__ void __launch_bounds__(THREADS, 2) squares(uint *out, uint n)
{
    uint i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n)
        out[i] = same(square(i));
}
