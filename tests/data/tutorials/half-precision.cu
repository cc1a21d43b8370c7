// run: --grid 1 --block 32 --arg out=zeros[32x3]
// expect: out[5] = 2052 496 27
#include <cuda_fp16.h>

__global__ void halves(int *out)
{
    __shared__ alignas(4) half values[32];
    values[threadIdx.x] = __int2half_rn(threadIdx.x);
    __syncthreads();
    half own = values[threadIdx.x];
    half2 sums = __halves2half2(own, values[31 - threadIdx.x]);
    int *row = &out[3 * threadIdx.x];
    // Above 2,048 a half holds only even numbers, and a tie goes to a multiple of 4.
    row[0] = __half2int_rn(own + __float2half(2048));
    row[2] = __half2int_rn(__hfma(own, own, __float2half(2)));
    for (int by = 16; by > 0; by /= 2)
        sums += __shfl_xor_sync(0xffffffff, sums, by);
    row[1] = __high2float(sums);
}
