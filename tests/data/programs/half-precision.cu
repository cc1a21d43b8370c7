// half and bfloat16: the bits of conversions and arithmetic, comparisons, shuffles and atomics.
// exec: --no-inspect
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdio.h>

__host__ __device__ unsigned bits(half x)
{
    return __half_as_ushort(x);
}

__host__ __device__ unsigned bits(nv_bfloat16 x)
{
    return __bfloat16_as_ushort(x);
}

// The numbers are arguments, so that no compiler works the results out.
__global__ void convert(float third, float large, float tiny, double above_a_tie, int odd)
{
    float numbers[] = {third, -third, large, tiny};
    for (float x : numbers)
        printf("%04x %04x %04x %04x, %04x %04x %04x %04x\n", bits(__float2half_rn(x)),
               bits(__float2half_rz(x)), bits(__float2half_ru(x)), bits(__float2half_rd(x)),
               bits(__float2bfloat16_rn(x)), bits(__float2bfloat16_rz(x)),
               bits(__float2bfloat16_ru(x)), bits(__float2bfloat16_rd(x)));
    printf("rounded once: %04x %04x\n", bits(__double2half(above_a_tie)),
           bits(half(float(above_a_tie))));
    printf("from %d: %g %g\n", odd, float(__int2half_rn(odd)), float(__int2half_ru(odd)));
    half h = -7.5f * third;
    printf("to integers: %d %d %d %u %d\n", __half2int_rn(h), __half2int_ru(h), __half2int_rd(h),
           __half2uint_rz(h), __half2short_rz(large));
}

__global__ void compute(half one, half step, nv_bfloat16 tiny)
{
    half above = one + step, zero = one - one, nan = zero / zero;
    printf("fused %04x, not fused %04x\n", bits(__hfma(above, above + step, -one)),
           bits(__hsub_rn(__hmul_rn(above, above + step), one)));
    // 17 × 17 lies halfway between two numbers, so the tiny addend decides.
    printf("bfloat16 %g %g\n", float(__hfma(nv_bfloat16(17), nv_bfloat16(17), tiny)),
           float(__hfma(nv_bfloat16(17), nv_bfloat16(17), -tiny)));
    printf("NaN %04x: %d %d %d %d, max %g\n", bits(nan), __hisnan(nan), nan == nan, nan != nan,
           __hltu(nan, one), float(__hmax(nan, one)));
    printf("zeros %04x %04x, infinity %d\n", bits(__hmin(zero, -zero)), bits(__hmax(zero, -zero)),
           __hisinf(-one / zero));
    printf("maths %g %g %.3f %g\n", float(hsqrt(one * half(9))), float(hfloor(-above)),
           float(hexp(one)), float(__hadd_sat(one, one)));

    half2 pair = __halves2half2(one, half(3)), other = __floats2half2_rn(2, 2);
    float2 result = __half22float2(__hfma2(pair, other, __lowhigh2highlow(pair)));
    printf("pairs %g %g, mask %08x, %g\n", result.x, result.y, __hlt2_mask(pair, other),
           __high2float(pair / other));
}

__global__ void add_up(half *total, nv_bfloat162 *totals)
{
    half2 sum = __floats2half2_rn(threadIdx.x, 1);
    for (int by = 16; by > 0; by /= 2)
        sum += __shfl_xor_sync(~0U, sum, by);
    if (threadIdx.x == 0)
        atomicAdd(total, sum.x + sum.y);
    atomicAdd(totals, __floats2bfloat162_rn(1, 0.5f));
}

int main()
{
    convert<<<1, 1>>>(1 / 3.0f, 65520, 0x1p-25f, 1 + 0x1p-11 + 0x1p-40, 2049);
    compute<<<1, 1>>>(1.0f, 0x1p-10f, 0x1p-100f);
    half *total;
    nv_bfloat162 *totals;
    cudaMallocManaged(&total, sizeof *total);
    cudaMallocManaged(&totals, sizeof *totals);
    cudaMemset(total, 0, sizeof *total);
    cudaMemset(totals, 0, sizeof *totals);
    add_up<<<2, 32>>>(total, totals);
    cudaDeviceSynchronize();
    printf("sums %g %g %g\n", __half2float(*total), __low2float(*totals), __high2float(*totals));

    int changed = 0;
    for (unsigned i = 0; i <= 0x7c00; i++)
        changed += bits(__float2half(__half2float(__ushort_as_half(i)))) != i;
    printf("changed by a round trip on the host: %d\n", changed);
    cudaFree(total);
    cudaFree(totals);
}
