// run: --grid 1 --block 2 --arg out=zeros[2] --arg seed=18446744073709551557
// expect: out = 18446744073709551439 18446744073709551440
typedef unsigned long long uint64_t;

__global__ void scramble(uint64_t *out, uint64_t seed)
{
    out[threadIdx.x] = 3 * seed + threadIdx.x;
}
