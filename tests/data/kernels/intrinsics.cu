// CUDA's intrinsics and maths functions, on all pairs of 35 awkward
// operands. Each checksum and each value is what an H200 gave with
// nvcc 13.0. Launch it with 35 blocks of 35 threads: out[N] stays 0 if
// line N holds, and out[0] counts the checks.

#define COUNT 32
__device__ const double reals[COUNT] = {
    0.3,  0.7,  0.0,  -0.0,  1,     -1,      0.5,      -0.5,
    1.5,  2.5,  -2.5, 2,     -3,    0.1,     -0.999,   9.75,
    30.1, -7.3, 1e-5, 1e-30, 1e-40, 1e-310,  16777217, 2147483648.0,
    -3e9, 5e9,  1e19, 1e38,  -3e38, 1.7e308, 1e-300,   1.9999};
__device__ const unsigned words[COUNT] = {
    3,          2,          0,          1,          7,
    31,         32,         33,         64,         0x7f,
    0x80,       0xff,       0x7fff,     0x8000,     0xffff,
    0x800000,   0x1000001,  0x1000003,  0x7fffffff, 0x80000000,
    0x80000001, 0xffffffff, 0xfffffffe, 0xffffff80, 0x80808080,
    0x7f7f7f7f, 0x80007fff, 0x7fff8000, 0x01ff807f, 0x12345678,
    0xdeadbeef, 0xfedcba98};

// The table is followed by NaN and the two infinities.
__device__ double real_at(int n)
{
    n %= COUNT + 3;
    return n < COUNT
               ? reals[n]
               : __longlong_as_double(n == COUNT       ? 0x7ff8LL << 48
                                      : n == COUNT + 1 ? 0x7ffLL << 52
                                                       : -(1LL << 52));
}

// All NaNs are alike.
__device__ unsigned long long bits(double x)
{
    return x != x ? 0x7ff8ULL << 48 : __double_as_longlong(x);
}

__device__ unsigned long long bits(float x)
{
    return bits(double(x));
}

template <class T> __device__ unsigned long long bits(T x)
{
    return x;
}

// 0 for NaN; otherwise 1 for zero, 2 for infinity and 3 for the rest,
// with the sign.
__device__ __noinline__ int kind(double x)
{
    return x != x ? 0
                  : (x == 0     ? 1
                     : isinf(x) ? 2
                                : 3) *
                        (signbit(x) ? -1 : 1);
}

// What a function stores through `flags` and `whole` counts as part of
// its result.
struct Checker {
    unsigned *out;
    int thread;
    bool flags[2];
    int whole;

    __device__ __noinline__ void same(int line, unsigned checksum,
                                      unsigned long long value)
    {
        const unsigned long long odd = 0x9e3779b97f4a7c15;
        value +=
            flags[0] * (1ULL << 40) + flags[1] * (1ULL << 41) + whole;
        value *= odd * (2 * thread + 1);
        value = (value ^ value >> 32) * odd;
        atomicAdd(&out[line],
                  unsigned(value >> 32) - (thread == 0 ? checksum : 0));
        flags[0] = flags[1] = false;
        whole = 0;
        if (thread == 0)
            out[0]++;
    }

    // The first block has each value of p once.
    __device__ __noinline__ void near(int line, bool applies,
                                      double value, double expected,
                                      size_t bytes)
    {
        double tolerance = bytes == sizeof(float) ? 2e-6 : 1e-13;
        if (thread == 0)
            atomicAdd(&out[line], 1);
        if (blockIdx.x == 0 && applies &&
            fabs(value - expected) <= tolerance * fabs(expected))
            atomicSub(&out[line], 1);
    }
};

#define SAME(checksum, ...)                                            \
    checker.same(__LINE__, checksum,                                   \
                 bits(__VA_ARGS__) + sizeof(__VA_ARGS__))
#define NEAR(at, call, expected)                                       \
    checker.near(__LINE__, p == at, call, expected, sizeof(call))

extern "C" __global__ void intrinsics(unsigned *out)
{
    int first = threadIdx.x, second = blockIdx.x,
        third = 3 * first + 5 * second;
    double p = real_at(first), q = real_at(second + 1),
           r = real_at(third);
    float x = p, y = q, z = r, floats[] = {x, y, z};
    double doubles[] = {p, q, r};
    unsigned a = words[first % COUNT], b = words[(second + 1) % COUNT],
             c = words[third % COUNT];
    int i = a, j = b, k = c;
    unsigned long long u = (unsigned long long)a << 32 | b,
                       v = (unsigned long long)b << 32 | c;
    long long l = u, m = v;
    Checker checker = {out, 35 * second + first};
    bool *flags = checker.flags;
    int *whole = &checker.whole;

    // These are exact. Adding 0 hides which zero min and max prefer,
    // which C leaves open.
    SAME(0x306364b3, __fadd_rn(x, y));
    SAME(0x274b177f, __dadd_rn(p, q));
    SAME(0xd56fae1d, __fsub_rn(x, y));
    SAME(0x4bd07a24, __dsub_rn(p, q));
    SAME(0x001a3ee5, __fmul_rn(x, y));
    SAME(0x81c07206, __dmul_rn(p, q));
    SAME(0xa6414199, __fdiv_rn(x, y));
    SAME(0xc35c2a6a, __ddiv_rn(p, q));
    SAME(0xa219354f, __fmaf_rn(x, y, z));
    SAME(0xa219354f, __fmaf_ieee_rn(x, y, z));
    SAME(0xa3942a3e, __fma_rn(p, q, r));
    SAME(0x9ed11573, __frcp_rn(x));
    SAME(0x97d20a08, __drcp_rn(p));
    SAME(0x25025456, __fsqrt_rn(x));
    SAME(0xd86529c8, __dsqrt_rn(p));
    SAME(0x41d747e3, __double2float_rn(p));
    SAME(0xf2115e6c, __float2int_rn(x));
    SAME(0xcd5dc250, __double2int_rn(p));
    SAME(0xb2537762, __int2float_rn(i));
    SAME(0xfc192fe6, __int2double_rn(i));
    SAME(0x3904e50f, __float2uint_rn(x));
    SAME(0x0eceac7c, __double2uint_rn(p));
    SAME(0x6c3d0387, __uint2float_rn(a));
    SAME(0xac46b318, __uint2double_rn(a));
    SAME(0x0ed42e69, __float2ll_rn(x));
    SAME(0x94073e63, __double2ll_rn(p));
    SAME(0x4dc52427, __ll2float_rn(l));
    SAME(0xbaa56264, __ll2double_rn(l));
    SAME(0xcab2c16d, __float2ull_rn(x));
    SAME(0x6405b403, __double2ull_rn(p));
    SAME(0x29deeb9f, __ull2float_rn(u));
    SAME(0xbf95ecb7, __ull2double_rn(u));
    SAME(0xefb43df1, __fadd_rz(x, y));
    SAME(0xa000aa1a, __dadd_rz(p, q));
    SAME(0x84c6fc50, __fsub_rz(x, y));
    SAME(0xe14494e5, __dsub_rz(p, q));
    SAME(0xe0541ab8, __fmul_rz(x, y));
    SAME(0xcca5e951, __dmul_rz(p, q));
    SAME(0xa8bb17de, __fdiv_rz(x, y));
    SAME(0x81d0a8a1, __ddiv_rz(p, q));
    SAME(0x70108d75, __fmaf_rz(x, y, z));
    SAME(0x70108d75, __fmaf_ieee_rz(x, y, z));
    SAME(0x0d5bc596, __fma_rz(p, q, r));
    SAME(0x6a406644, __frcp_rz(x));
    SAME(0x7d9ec9c7, __drcp_rz(p));
    SAME(0xe12dc22e, __fsqrt_rz(x));
    SAME(0x2f1e010d, __dsqrt_rz(p));
    SAME(0x0a8534f7, __double2float_rz(p));
    SAME(0x312021b3, __float2int_rz(x));
    SAME(0x0c6c8597, __double2int_rz(p));
    SAME(0xf861f641, __int2float_rz(i));
    SAME(0x6b1ed48a, __float2uint_rz(x));
    SAME(0x40e89bf7, __double2uint_rz(p));
    SAME(0x75f2a5d4, __uint2float_rz(a));
    SAME(0x991a7c82, __float2ll_rz(x));
    SAME(0x1e4d8c7c, __double2ll_rz(p));
    SAME(0x28720713, __ll2float_rz(l));
    SAME(0x3a228e0a, __ll2double_rz(l));
    SAME(0x09228a35, __float2ull_rz(x));
    SAME(0xa2757ccb, __double2ull_rz(p));
    SAME(0x3a7bf6ac, __ull2float_rz(u));
    SAME(0x584a9122, __ull2double_rz(u));
    SAME(0x6ba737b2, __fadd_ru(x, y));
    SAME(0x3c0670d1, __dadd_ru(p, q));
    SAME(0xd7365f77, __fsub_ru(x, y));
    SAME(0x79d5350e, __dsub_ru(p, q));
    SAME(0x89a9efe9, __fmul_ru(x, y));
    SAME(0x4678343e, __dmul_ru(p, q));
    SAME(0x55b14d1d, __fdiv_ru(x, y));
    SAME(0x7c413605, __ddiv_ru(p, q));
    SAME(0x2d83bfe3, __fmaf_ru(x, y, z));
    SAME(0x2d83bfe3, __fmaf_ieee_ru(x, y, z));
    SAME(0x8af86185, __fma_ru(p, q, r));
    SAME(0x9759c0ef, __frcp_ru(x));
    SAME(0x1ec298fe, __drcp_ru(p));
    SAME(0x174e5677, __fsqrt_ru(x));
    SAME(0x983a3662, __dsqrt_ru(p));
    SAME(0xc97c6da6, __double2float_ru(p));
    SAME(0x6a3d7cf5, __float2int_ru(x));
    SAME(0xd30e4f75, __double2int_ru(p));
    SAME(0x7b8bd81e, __int2float_ru(i));
    SAME(0xa43c2fcc, __float2uint_ru(x));
    SAME(0x078a65d5, __double2uint_ru(p));
    SAME(0xa0a2954c, __uint2float_ru(a));
    SAME(0xf547e5ca, __float2ll_ru(x));
    SAME(0x8fb83e3e, __double2ll_ru(p));
    SAME(0x5c39db02, __ll2float_ru(l));
    SAME(0x94c26a8e, __ll2double_ru(l));
    SAME(0x654ff37d, __float2ull_ru(x));
    SAME(0x13e02e8d, __double2ull_ru(p));
    SAME(0x77c9ad16, __ull2float_ru(u));
    SAME(0x5817ea54, __ull2double_ru(u));
    SAME(0xe74ec2c4, __fadd_rd(x, y));
    SAME(0x2d037246, __dadd_rd(p, q));
    SAME(0xfc17cd51, __fsub_rd(x, y));
    SAME(0xe505d30d, __dsub_rd(p, q));
    SAME(0x9644958a, __fmul_rd(x, y));
    SAME(0x7c6c01fe, __dmul_rd(p, q));
    SAME(0x9c685675, __fdiv_rd(x, y));
    SAME(0x373076b9, __ddiv_rd(p, q));
    SAME(0xba9d0b08, __fmaf_rd(x, y, z));
    SAME(0xba9d0b08, __fmaf_ieee_rd(x, y, z));
    SAME(0xde722a77, __fma_rd(p, q, r));
    SAME(0x9d419b52, __frcp_rd(x));
    SAME(0x15d1d18f, __drcp_rd(p));
    SAME(0xe12dc22e, __fsqrt_rd(x));
    SAME(0x2f1e010d, __dsqrt_rd(p));
    SAME(0x0fa3886d, __double2float_rd(p));
    SAME(0x8c5bdeea, __float2int_rd(x));
    SAME(0x67a842ce, __double2int_rd(p));
    SAME(0xf0f8e829, __int2float_rd(i));
    SAME(0x6b1ed48a, __float2uint_rd(x));
    SAME(0x40e89bf7, __double2uint_rd(p));
    SAME(0x75f2a5d4, __uint2float_rd(a));
    SAME(0x1d0ff36c, __float2ll_rd(x));
    SAME(0xa2430366, __double2ll_rd(p));
    SAME(0x496787ca, __ll2float_rd(l));
    SAME(0x2120bac5, __ll2double_rd(l));
    SAME(0x09228a35, __float2ull_rd(x));
    SAME(0xa2757ccb, __double2ull_rd(p));
    SAME(0x3a7bf6ac, __ull2float_rd(u));
    SAME(0x584a9122, __ull2double_rd(u));
    SAME(0xe3e00aae, __vabs2(a));
    SAME(0x6f6c2cca, __vabsss2(a));
    SAME(0x43f9f4c0, __vneg2(a));
    SAME(0x8c53532f, __vnegss2(a));
    SAME(0x865b9e9d, __vadd2(a, b));
    SAME(0x043e12c9, __vaddss2(a, b));
    SAME(0xf4fd4b21, __vaddus2(a, b));
    SAME(0xa082b252, __vsub2(a, b));
    SAME(0xc7119856, __vsubss2(a, b));
    SAME(0xe66263d7, __vsubus2(a, b));
    SAME(0xf40be7ab, __vavgs2(a, b));
    SAME(0x766b0186, __vavgu2(a, b));
    SAME(0x3837f99f, __vhaddu2(a, b));
    SAME(0x11438971, __vabsdiffs2(a, b));
    SAME(0x17874723, __vabsdiffu2(a, b));
    SAME(0x96c0775e, __vsads2(a, b));
    SAME(0x1a6b1d20, __vsadu2(a, b));
    SAME(0xd9533c2a, __vmaxs2(a, b));
    SAME(0xbb491918, __vmaxu2(a, b));
    SAME(0xf3bd4f1a, __vmins2(a, b));
    SAME(0x92253b04, __vminu2(a, b));
    SAME(0xa66e233e, __vcmpeq2(a, b));
    SAME(0xe66a08c5, __vcmpne2(a, b));
    SAME(0x1181bd72, __vcmpges2(a, b));
    SAME(0x9b2dcbde, __vcmpgeu2(a, b));
    SAME(0x851a5b64, __vcmpgts2(a, b));
    SAME(0x84174b08, __vcmpgtu2(a, b));
    SAME(0xedf3cfa0, __vcmples2(a, b));
    SAME(0x20d8475c, __vcmpleu2(a, b));
    SAME(0x05490ac8, __vcmplts2(a, b));
    SAME(0xc2dca14c, __vcmpltu2(a, b));
    SAME(0x8adde228, __vseteq2(a, b));
    SAME(0x3914d470, __vsetne2(a, b));
    SAME(0x3d88b9ee, __vsetges2(a, b));
    SAME(0x2abf29d4, __vsetgeu2(a, b));
    SAME(0xe6a7bd56, __vsetgts2(a, b));
    SAME(0xee937d9a, __vsetgtu2(a, b));
    SAME(0x1be4f997, __vsetles2(a, b));
    SAME(0x1239d5c0, __vsetleu2(a, b));
    SAME(0xf2aed594, __vsetlts2(a, b));
    SAME(0xce4e615f, __vsetltu2(a, b));
    SAME(0x7cbadb4d, __vabs4(a));
    SAME(0xda55dad5, __vabsss4(a));
    SAME(0x53c69851, __vneg4(a));
    SAME(0x054f9c5d, __vnegss4(a));
    SAME(0x80993bbb, __vadd4(a, b));
    SAME(0xe54b01ea, __vaddss4(a, b));
    SAME(0x5b69a107, __vaddus4(a, b));
    SAME(0x22e6e2cd, __vsub4(a, b));
    SAME(0xab87548e, __vsubss4(a, b));
    SAME(0xfee8f97d, __vsubus4(a, b));
    SAME(0xb042d65e, __vavgs4(a, b));
    SAME(0xe6eadc11, __vavgu4(a, b));
    SAME(0x92dc6610, __vhaddu4(a, b));
    SAME(0xc9e49400, __vabsdiffs4(a, b));
    SAME(0x8ac5b5fb, __vabsdiffu4(a, b));
    SAME(0xcd1255e8, __vsads4(a, b));
    SAME(0x86bed467, __vsadu4(a, b));
    SAME(0x840aaa55, __vmaxs4(a, b));
    SAME(0x8a120191, __vmaxu4(a, b));
    SAME(0x9cc27b78, __vmins4(a, b));
    SAME(0xebda479b, __vminu4(a, b));
    SAME(0x0d1f4c27, __vcmpeq4(a, b));
    SAME(0x286afde4, __vcmpne4(a, b));
    SAME(0xc00af337, __vcmpges4(a, b));
    SAME(0x14bf397c, __vcmpgeu4(a, b));
    SAME(0x31779d6e, __vcmpgts4(a, b));
    SAME(0x9fffeea9, __vcmpgtu4(a, b));
    SAME(0x676c98ed, __vcmples4(a, b));
    SAME(0x0a2f37c5, __vcmpleu4(a, b));
    SAME(0x3241b7f2, __vcmplts4(a, b));
    SAME(0x038d8c9a, __vcmpltu4(a, b));
    SAME(0x5b590151, __vseteq4(a, b));
    SAME(0x827f1d06, __vsetne4(a, b));
    SAME(0xfe6667ff, __vsetges4(a, b));
    SAME(0x7826bec0, __vsetgeu4(a, b));
    SAME(0xb35d3453, __vsetgts4(a, b));
    SAME(0x2d15f6f1, __vsetgtu4(a, b));
    SAME(0xad56752d, __vsetles4(a, b));
    SAME(0xd23bada2, __vsetleu4(a, b));
    SAME(0x5e17ebd0, __vsetlts4(a, b));
    SAME(0x3b9b044b, __vsetltu4(a, b));
    SAME(0x34a7503c, __vimax3_s32(i, j, k));
    SAME(0xe3dcaced, __viaddmax_s32(i, j, k));
    SAME(0x57e6c166, __vimax_s32_relu(i, j));
    SAME(0x9a8903bb, __vimax3_s32_relu(i, j, k));
    SAME(0x5a5f071b, __viaddmax_s32_relu(i, j, k));
    SAME(0x73526359, __vibmax_s32(i, j, flags));
    SAME(0x8eb58cf5, __vimax3_u32(a, b, c));
    SAME(0xb0ee82fd, __viaddmax_u32(a, b, c));
    SAME(0x62756746, __vibmax_u32(a, b, flags));
    SAME(0xd1b3c2c0, __vimax3_s16x2(a, b, c));
    SAME(0x30d05697, __viaddmax_s16x2(a, b, c));
    SAME(0xeaee9d05, __vimax_s16x2_relu(a, b));
    SAME(0x81fc2810, __vimax3_s16x2_relu(a, b, c));
    SAME(0x474450d4, __viaddmax_s16x2_relu(a, b, c));
    SAME(0xdbd8b171, __vibmax_s16x2(a, b, flags, flags + 1));
    SAME(0xc42e2c28, __vimax3_u16x2(a, b, c));
    SAME(0x3a6f5546, __viaddmax_u16x2(a, b, c));
    SAME(0x0ca50b55, __vibmax_u16x2(a, b, flags, flags + 1));
    SAME(0x83da0948, __vimin3_s32(i, j, k));
    SAME(0x99605467, __viaddmin_s32(i, j, k));
    SAME(0x084c1fe6, __vimin_s32_relu(i, j));
    SAME(0x227ecd6c, __vimin3_s32_relu(i, j, k));
    SAME(0xe26c464f, __viaddmin_s32_relu(i, j, k));
    SAME(0x4d83cef7, __vibmin_s32(i, j, flags));
    SAME(0x414a7b45, __vimin3_u32(a, b, c));
    SAME(0x4e75d928, __viaddmin_u32(a, b, c));
    SAME(0x00bd550d, __vibmin_u32(a, b, flags));
    SAME(0xdc13dc12, __vimin3_s16x2(a, b, c));
    SAME(0xfd4d2877, __viaddmin_s16x2(a, b, c));
    SAME(0xce7a33af, __vimin_s16x2_relu(a, b));
    SAME(0xb30466dc, __vimin3_s16x2_relu(a, b, c));
    SAME(0x9de3ecbc, __viaddmin_s16x2_relu(a, b, c));
    SAME(0x5e2d1189, __vibmin_s16x2(a, b, flags, flags + 1));
    SAME(0x57f91331, __vimin3_u16x2(a, b, c));
    SAME(0x68117e74, __viaddmin_u16x2(a, b, c));
    SAME(0xc401735e, __vibmin_u16x2(a, b, flags, flags + 1));
    SAME(0xa93f2a0f, __dp4a(i, j, k));
    SAME(0x4824e7c8, __dp4a(a, b, c));
    SAME(0xd60a81f8, __dp2a_lo(i, j, k));
    SAME(0xae409ab7, __dp2a_lo(a, b, c));
    SAME(0x949b889d, __dp2a_hi(i, j, k));
    SAME(0x19a1cb9e, __dp2a_hi(a, b, c));
    SAME(0x4d189ae2, __funnelshift_l(a, b, c));
    SAME(0x4cff35aa, __funnelshift_r(a, b, c));
    SAME(0x97b71216, __funnelshift_lc(a, b, c));
    SAME(0x50972d1b, __funnelshift_rc(a, b, c));
    SAME(0x34be6378, __byte_perm(a, b, c));
    SAME(0x0381e551, __fns(a, b % 32, k % 5));
    SAME(0xf8a5e4d5, __hadd(i, j));
    SAME(0xbcf0f2cc, __rhadd(i, j));
    SAME(0x847c715b, __uhadd(a, b));
    SAME(0x141a4780, __urhadd(a, b));
    SAME(0x99eee3e1, __sad(i, j, c));
    SAME(0xe34e21e5, __usad(a, b, c));
    SAME(0x9dafc6b5, __mul24(i, j));
    SAME(0xb9689694, __umul24(a, b));
    SAME(0xe199f582, __mulhi(i, j));
    SAME(0x85d9b5f3, __umulhi(a, b));
    SAME(0xafd3a1b3, __mul64hi(l, m));
    SAME(0x78bda4d1, __umul64hi(u, v));
    SAME(0x367af2da, __brev(a));
    SAME(0xe0aa0109, __brevll(u));
    SAME(0x07bebeb0, __clz(i));
    SAME(0x461ade26, __clzll(l));
    SAME(0xe630114b, __ffs(i));
    SAME(0x22c64b90, __ffsll(l));
    SAME(0xedcb0661, __popc(a));
    SAME(0x45945838, __popcll(u));
    SAME(0x54ab60c9, llmin(l, m));
    SAME(0x61167fec, llmax(l, m));
    SAME(0x124b6c2d, ullmin(u, v));
    SAME(0xa3767488, ullmax(u, v));
    SAME(0xf6d7da8c, umin(a, b));
    SAME(0x2cd9ba72, umax(a, b));
    SAME(0xf6d7da8c, min(i, b));
    SAME(0xa3767488, max(l, v));
    SAME(0xaa89c0cd, abs(i));
    SAME(0x48ead8b9, llabs(l));
    SAME(0xed7e5049, __nv_bswap16(a));
    SAME(0x237a1ffb, __nv_bswap32(a));
    SAME(0xac8df8fe, __nv_bswap64(u));
    SAME(0xe6c66275, __saturatef(x));
    SAME(0xe6b23d3a, __frsqrt_rn(x));
    SAME(0x64ec8149, __isnanf(x) != 0);
    SAME(0x1db6df1d, __isinff(x) != 0);
    SAME(0xf982c043, __finitef(x) != 0);
    SAME(0xbffadfd0, __signbitf(x) != 0);
    SAME(0x64ec8149, __isnan(p) != 0);
    SAME(0x26c3e693, __isinf(p) != 0);
    SAME(0xf075b8cd, __finite(p) != 0);
    SAME(0xbffadfd0, __signbit(p) != 0);
    SAME(0x5755df03, min(x, y) + 0);
    SAME(0x562f3788, max(x, y) + 0);
    SAME(0x09504e96, min(p, q) + 0);
    SAME(0x3d54667b, max(p, q) + 0);
    SAME(0x5755df03, fminf(x, y) + 0);
    SAME(0x562f3788, fmaxf(x, y) + 0);
    SAME(0x09504e96, fmin(p, q) + 0);
    SAME(0x3d54667b, fmax(p, q) + 0);
    SAME(0xad678a16, fdimf(x, y));
    SAME(0x5dfd9f5a, fmodf(x, y));
    SAME(0xd746f830, remainderf(x, y));
    SAME(0xc9a3f309, copysignf(x, y));
    SAME(0x20eeaac1, nextafterf(x, y));
    SAME(0xa6414199, fdividef(x, y));
    SAME(0xc35c2a6a, fdivide(p, q));
    SAME(0xd99a01ae, ilogbf(x));
    SAME(0x132246b3, ilogb(p));
    SAME(0xdc5079ef, logbf(x));
    SAME(0x646a66b9, ldexp(x, j));
    SAME(0x3def0471, ldexp(p, j));
    SAME(0x646a66b9, scalbn(x, j));
    SAME(0x24136333, scalblnf(x, m));
    SAME(0x76d732e2, scalbln(p, m));
    SAME(0xb9741f6f, frexp(x, whole));
    SAME(0xa7c28202, frexp(p, whole));
    SAME(0x130b50f0, roundf(x));
    SAME(0xc5b7405e, rintf(x));
    SAME(0xc5b7405e, nearbyintf(x));
    SAME(0x67c137b8, truncf(x));
    SAME(0x0ed42e69, lrintf(x));
    SAME(0x94073e63, lrint(p));
    SAME(0x0ed42e69, llrintf(x));
    SAME(0x94073e63, llrint(p));
    SAME(0x2dc57693, lroundf(x));
    SAME(0xb2f8868d, lround(p));
    SAME(0x2dc57693, llroundf(x));
    SAME(0xb2f8868d, llround(p));

    // Of these, the special cases are exact.
    SAME(0x7abf5aeb, kind(__expf(x)));
    SAME(0x7abf5aeb, kind(__exp10f(x)));
    SAME(0x003746da, kind(__logf(x)));
    SAME(0x003746da, kind(__log2f(x)));
    SAME(0x003746da, kind(__log10f(x)));
    SAME(0x2dcd9649, kind(__tanhf(x)));
    SAME(0x5343426a, kind(__powf(x, y)));
    SAME(0xcd5b95fe, kind(__fdividef(x, y)));
    SAME(0x02c667e7, kind(powf(x, y)));
    SAME(0x23f6e205, kind(pow(p, j)));
    SAME(0x4b5e7580, kind(atan2f(x, y)));
    SAME(0x482e0c03, kind(hypotf(x, y)));
    SAME(0x5e854f4a, kind(rsqrtf(x)));
    SAME(0x47688f2c, kind(rsqrt(p)));
    SAME(0xe897706e, kind(rcbrtf(x)));
    SAME(0xd17ab050, kind(rcbrt(p)));
    SAME(0xe41d76a3, kind(sinpif(x)));
    SAME(0x047689fc, kind(sinpi(p)));
    SAME(0xb6de16fe, kind(cospif(x)));
    SAME(0x85bee688, kind(cospi(p)));
    SAME(0x24f682a7, kind(normcdff(x)));
    SAME(0x24f682a7, kind(normcdf(p)));
    SAME(0x331a608f, kind(normcdfinvf(x)));
    SAME(0xe9dedac0, kind(normcdfinv(p)));
    SAME(0xbfd26727, kind(erfinvf(x)));
    SAME(0xbeda6808, kind(erfinv(p)));
    SAME(0x502fd374, kind(erfcinvf(x)));
    SAME(0xa2127687, kind(erfcinv(p)));
    SAME(0x60396a96, kind(erfcxf(x)));
    SAME(0xf73a0765, kind(erfcx(p)));
    SAME(0x383fa018, kind(cyl_bessel_i0f(x)));
    SAME(0x383fa018, kind(cyl_bessel_i0(p)));
    SAME(0x10ae5a5e, kind(cyl_bessel_i1f(x)));
    SAME(0x0fb65b3f, kind(cyl_bessel_i1(p)));
    SAME(0xea40a2d8, kind(j0f(x)));
    SAME(0xd438ed8d, kind(j0(p)));
    SAME(0xc1feff66, kind(j1f(x)));
    SAME(0xe3003d5b, kind(j1(p)));
    SAME(0x3a4ecb28, kind(y0f(x)));
    SAME(0x50f2e717, kind(y0(p)));
    SAME(0x6aefde85, kind(y1f(x)));
    SAME(0xacea3fd8, kind(y1(p)));
    SAME(0x5671740b, kind(tgammaf(x)));
    SAME(0x42f53ee0, kind(tgamma(p)));
    SAME(0x7bb9d88b, kind(lgammaf(x)));
    SAME(0x719ea744, kind(lgamma(p)));
    SAME(0x7abf5aeb, kind(exp10f(x)));
    SAME(0x7abf5aeb, kind(exp10(p)));
    SAME(0x772d014d, kind(rhypotf(x, y)));
    SAME(0x2be95e60, kind(norm3df(x, y, z)));
    SAME(0xe63f4d36, kind(norm3d(p, q, r)));
    SAME(0x2fb91468, kind(norm4df(x, y, z, x)));
    SAME(0x0222a204, kind(norm4d(p, q, r, p)));
    SAME(0x2be95e60, kind(normf(3, floats)));
    SAME(0xe63f4d36, kind(norm(3, doubles)));
    SAME(0xef32fbaf, kind(rnorm3df(x, y, z)));
    SAME(0xef32fbaf, kind(rnorm4df(x, y, z, x)));
    SAME(0xef32fbaf, kind(rnormf(3, floats)));

    // Their values, where p and x are the first number.
    NEAR(0.3, __sinf(x), 0.295520216);
    NEAR(2147483648.0, __sinf(x), 0);
    NEAR(0.3, __cosf(x), 0.955336392);
    NEAR(2147483648.0, __cosf(x), 1);
    NEAR(0.3, __tanf(x), 0.309336305);
    NEAR(0.3, __expf(x), 1.34985888);
    NEAR(0.3, __exp10f(x), 1.99526238);
    NEAR(0.3, __logf(x), -1.2039727);
    NEAR(0.3, __log2f(x), -1.73696542);
    NEAR(0.3, __log10f(x), -0.522878706);
    NEAR(0.3, roundf(1000 * __tanhf(x)),
         291); // a GPU has only 11 bits of it
    NEAR(0.3, __powf(x, y), 0.430511653);
    NEAR(0.3, __fdividef(x, y), 0.428571463);
    NEAR(0.3, powf(x, y), 0.430511653);
    NEAR(0.3, pow(x, j), 0.09000000715255752);
    NEAR(0.3, pow(p, j), 0.08999999999999998);
    NEAR(0.3, atan2f(x, y), 0.404891819);
    NEAR(0.3, hypotf(x, y), 0.761577308);
    NEAR(0.3, rsqrtf(x), 1.82574177);
    NEAR(0.3, rsqrt(p), 1.825741858350554);
    NEAR(0.3, rcbrtf(x), 1.49380147);
    NEAR(0.3, rcbrt(p), 1.493801582185722);
    NEAR(0.3, sinpif(x), 0.809017003);
    NEAR(0.3, sinpi(p), 0.8090169943749473);
    NEAR(0.3, cospif(x), 0.587785244);
    NEAR(0.3, cospi(p), 0.5877852522924732);
    NEAR(0.3, normcdff(x), 0.617911458);
    NEAR(0.3, normcdf(p), 0.6179114221889527);
    NEAR(0.3, normcdfinvf(x), -0.524400413);
    NEAR(1e-30, normcdfinvf(x), -11.4640236);
    NEAR(0.3, normcdfinv(p), -0.5244005127080408);
    NEAR(1e-30, normcdfinv(p), -11.46402468844362);
    NEAR(0.3, erfinvf(x), 0.272462726);
    NEAR(-0.999, erfinvf(x), -2.32675648);
    NEAR(0.3, erfinv(p), 0.2724627147267544);
    NEAR(-0.999, erfinv(p), -2.326753765513525);
    NEAR(0.3, erfcinvf(x), 0.732869089);
    NEAR(1e-30, erfcinvf(x), 8.14861584);
    NEAR(1.9999, erfcinvf(x), -2.75103545);
    NEAR(0.3, erfcinv(p), 0.7328690779592167);
    NEAR(1e-30, erfcinv(p), 8.148616223169865);
    NEAR(1.9999, erfcinv(p), -2.751063905712079);
    NEAR(0.3, erfcxf(x), 0.734599411);
    NEAR(30.1, erfcxf(x), 0.0187335107);
    NEAR(-7.3, erfcxf(x), 2.78345461e+23);
    NEAR(0.3, erfcx(p), 0.7345993345676552);
    NEAR(30.1, erfcx(p), 0.01873351289543971);
    NEAR(-7.3, erfcx(p), 2.783446871996919e+23);
    NEAR(0.3, cyl_bessel_i0f(x), 1.02262688);
    NEAR(0.3, cyl_bessel_i0(p), 1.022626879351597);
    NEAR(0.3, cyl_bessel_i1f(x), 0.151693851);
    NEAR(30.1, cyl_bessel_i1f(x), 8.47984001e+11);
    NEAR(0.3, cyl_bessel_i1(p), 0.1516938400035928);
    NEAR(30.1, cyl_bessel_i1(p), 847983630191.5415);
    NEAR(0.3, j0f(x), 0.977626204);
    NEAR(0.3, j0(p), 0.977626246538296);
    NEAR(0.3, j1f(x), 0.148318812);
    NEAR(0.3, j1(p), 0.148318816273104);
    NEAR(0.3, y0f(x), -0.807273507);
    NEAR(0.3, y0(p), -0.8072735778045195);
    NEAR(0.3, y1f(x), -2.29310489);
    NEAR(0.3, y1(p), -2.293105138388529);
    NEAR(0.3, tgammaf(x), 2.9915688);
    NEAR(0.3, tgamma(p), 2.991568987687591);
    NEAR(0.3, lgammaf(x), 1.09579802);
    NEAR(0.3, lgamma(p), 1.095797994818076);
    NEAR(0.3, exp10f(x), 1.99526238);
    NEAR(0.3, exp10(p), 1.99526231496888);
    NEAR(0.3, jnf(j % 4, x), 0.0111658629);
    NEAR(0.3, jn(j % 4, p), 0.01116586194906396);
    NEAR(0.3, ynf(j % 4, x), -14.480092);
    NEAR(0.3, yn(j % 4, p), -14.48009401145234);
    NEAR(0.3, rhypotf(x, y), 1.31306434);
    NEAR(0.3, rhypot(p, q), 1.313064328597226);
    NEAR(0.3, norm3df(x, y, z), 0.818535268);
    NEAR(0.3, norm3d(p, q, r), 0.8185352771872449);
    NEAR(0.3, norm4df(x, y, z, x), 0.871779799);
    NEAR(0.3, norm4d(p, q, r, p), 0.8717797887081348);
    NEAR(0.3, normf(3, floats), 0.818535268);
    NEAR(0.3, norm(3, doubles), 0.8185352771872449);
    NEAR(0.3, rnorm3df(x, y, z), 1.22169435);
    NEAR(0.3, rnorm3d(p, q, r), 1.221694443563052);
    NEAR(0.3, rnorm4df(x, y, z, x), 1.14707863);
    NEAR(0.3, rnorm4d(p, q, r, p), 1.147078669352809);
    NEAR(0.3, rnormf(3, floats), 1.22169435);
    NEAR(0.3, rnorm(3, doubles), 1.221694443563052);
}
