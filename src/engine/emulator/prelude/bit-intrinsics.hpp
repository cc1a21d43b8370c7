// The rarer intrinsics on bits and integers.

GX_FUNCTION(int __double2hiint(double x), int(gx_bits<long long>(x) >> 32))
GX_FUNCTION(int __double2loint(double x), gx_bits<int>(x))
GX_FUNCTION(double __hiloint2double(int high, int low), gx_bits<double>(int2{low, high}))

GX_INTRINSIC_FUNCTION(int __mul24(int x, int y), (x << 8 >> 8) * (y << 8 >> 8))
GX_INTRINSIC_FUNCTION(unsigned __umul24(unsigned x, unsigned y), (x & 0xffffff) * (y & 0xffffff))
GX_INTRINSIC_FUNCTION(long long __mul64hi(long long x, long long y),
                      (long long)(__int128(x) * y >> 64))
GX_INTRINSIC_FUNCTION(unsigned long long __umul64hi(unsigned long long x, unsigned long long y),
                      (unsigned long long)(__uint128_t(x) * y >> 64))
GX_INTRINSIC_FUNCTION(int __hadd(int x, int y), int((long(x) + y) >> 1))
GX_INTRINSIC_FUNCTION(int __rhadd(int x, int y), int((long(x) + y + 1) >> 1))
GX_INTRINSIC_FUNCTION(unsigned __uhadd(unsigned x, unsigned y), unsigned((long(x) + y) >> 1))
GX_INTRINSIC_FUNCTION(unsigned __urhadd(unsigned x, unsigned y), unsigned((long(x) + y + 1) >> 1))
GX_INTRINSIC_FUNCTION(unsigned __sad(int x, int y, unsigned z), unsigned(abs(long(x) - y)) + z)
GX_INTRINSIC_FUNCTION(unsigned __usad(unsigned x, unsigned y, unsigned z),
                      unsigned(abs(long(x) - y)) + z)
GX_INTRINSIC_FUNCTION(unsigned long long __brevll(unsigned long long x),
                      gx_bits<unsigned long long>(uint2{__brev(unsigned(x >> 32)),
                                                        __brev(unsigned(x))}))
GX_INTRINSIC_FUNCTION(unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift),
                      unsigned(gx_bits<size_t>(uint2{low, high}) << (shift & 31) >> 32))
GX_INTRINSIC_FUNCTION(unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift),
                      unsigned(gx_bits<size_t>(uint2{low, high}) >> (shift & 31)))
GX_INTRINSIC_FUNCTION(unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift),
                      shift < 32 ? __funnelshift_l(low, high, shift) : low)
GX_INTRINSIC_FUNCTION(unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift),
                      shift < 32 ? __funnelshift_r(low, high, shift) : high)
GX_INTRINSIC_FUNCTION(unsigned short __nv_bswap16(unsigned short x), __builtin_bswap16(x))
GX_INTRINSIC_FUNCTION(unsigned __nv_bswap32(unsigned x), __builtin_bswap32(x))
GX_INTRINSIC_FUNCTION(unsigned long long __nv_bswap64(unsigned long long x), __builtin_bswap64(x))

GX_INTRINSIC unsigned __byte_perm(unsigned x, unsigned y, unsigned selector)
{
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= (gx_bits<size_t>(uint2{x, y}) >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
    return result;
}

// Returns the position of the nth set bit, counted from `base` upwards, or downwards for a negative
// n.
GX_INTRINSIC unsigned __fns(unsigned mask, unsigned base, int n)
{
    if (n == 0)
        return base < 32 && mask >> base & 1 ? base : ~0U;
    for (unsigned at = base, left = abs(n); at<32; at += n> 0 ? 1 : -1)
        if (mask >> at & 1 && --left == 0)
            return at;
    return ~0U;
}
