// The two 16-bit formats, as bits: IEEE half precision and bfloat16. Every result is rounded once,
// and every NaN that is made is 0x7fff, as on a GPU. Host code without the prelude may include
// this.
#ifndef GX_FLOAT16_FORMATS_HPP
#define GX_FLOAT16_FORMATS_HPP

#define GX_ALWAYS_INLINE inline __attribute__((always_inline))

#ifndef __CUDACC__
#include "../vector_types.h"
#define GX_HARDWARE static GX_ALWAYS_INLINE
#endif

// Defines a function that is a single expression.
#define GX_EXPRESSION(declaration, ...)                                                            \
    GX_ALWAYS_INLINE declaration                                                                   \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }

enum gx_rounding {
    gx_rn,
    gx_rz,
    gx_ru,
    gx_rd
};

constexpr unsigned short gx_float16_nan = 0x7fff, gx_float16_sign = 0x8000;

GX_EXPRESSION(unsigned gx_bits_of(float x), __builtin_bit_cast(unsigned, x))
GX_EXPRESSION(float gx_float_of(unsigned bits), __builtin_bit_cast(float, bits))

struct gx_half_format {
    static constexpr unsigned short infinity = 0x7c00, one = 0x3c00;

#ifdef __F16C__
    typedef short Shorts __attribute__((vector_size(16)));
    typedef float Floats __attribute__((vector_size(16)));
    GX_EXPRESSION(static float widen(unsigned short bits),
                  __builtin_ia32_vcvtph2ps(Shorts{short(bits)})[0])
    GX_EXPRESSION(static unsigned short narrow_number(float x),
                  __builtin_ia32_vcvtps2ph(Floats{x}, 0)[0])
#elif defined(__aarch64__)
    GX_EXPRESSION(static float widen(unsigned short bits), __builtin_bit_cast(__fp16, bits))
    GX_EXPRESSION(static unsigned short narrow_number(float x),
                  __builtin_bit_cast(unsigned short, __fp16(x)))
#else
    static GX_ALWAYS_INLINE float widen(unsigned short bits)
    {
        unsigned magnitude = bits & 0x7fff;
        float value = magnitude >= infinity ? gx_float_of(magnitude << 13 | 0x7f800000)
                                            : gx_float_of(magnitude << 13) * 0x1p112f;
        return bits & gx_float16_sign ? -value : value;
    }

    static GX_ALWAYS_INLINE unsigned short narrow_number(float x)
    {
        float size = __builtin_fabsf(x);
        unsigned bits = gx_bits_of(size), sign = gx_bits_of(x) >> 16 & gx_float16_sign;
        if (size >= 0x1p16f)
            return sign | infinity;
        // The last place of 0.5f is worth the least subnormal half.
        if (size < 0x1p-14f)
            return sign | (gx_bits_of(size + 0.5f) - gx_bits_of(0.5f));
        return sign | (bits - (112 << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
    }
#endif
};

struct gx_bfloat16_format {
    static constexpr unsigned short infinity = 0x7f80, one = 0x3f80;

    GX_EXPRESSION(static float widen(unsigned short bits), gx_float_of(unsigned(bits) << 16))
    GX_EXPRESSION(static unsigned short narrow_number(float x),
                  (gx_bits_of(x) + 0x7fff + (gx_bits_of(x) >> 16 & 1)) >> 16)
};

template <class Format> GX_ALWAYS_INLINE unsigned short gx_narrow(float x, gx_rounding mode = gx_rn)
{
    if (x != x)
        return gx_float16_nan;
    unsigned short bits = Format::narrow_number(x);
    if (mode == gx_rn)
        return bits;
    float nearest = __builtin_fabsf(Format::widen(bits)), size = __builtin_fabsf(x);
    bool rounds_outwards = mode == (x < 0 ? gx_rd : gx_ru);
    return rounds_outwards ? bits + (nearest < size) : bits - (nearest > size);
}

// Takes the float nearest to a number, and the number's excess over it. If the two differ, returns
// the number's neighbour whose last bit is 1, which rounds to 16 bits just as the number does.
template <class Excess> GX_ALWAYS_INLINE float gx_round_to_odd(float nearest, Excess excess)
{
    unsigned bits = gx_bits_of(nearest);
    if (bits & 1 || !(excess < 0 || excess > 0))
        return nearest;
    return gx_float_of((excess < 0) == bool(bits >> 31) ? bits + 1 : bits - 1);
}

template <class Format, class Wide>
GX_ALWAYS_INLINE unsigned short gx_narrow_wide(Wide x, gx_rounding mode)
{
    return gx_narrow<Format>(gx_round_to_odd(float(x), x - Wide(float(x))), mode);
}

// Rounding twice does harm only if the float lies halfway between two 16-bit numbers, and then its
// last 12 bits are 0. The product is exact in a double, and so is the rounding error of the sum.
template <class Format> GX_ALWAYS_INLINE unsigned short gx_narrow_fma(float x, float y, float z)
{
    double product = double(x) * y, sum = product + z;
    float nearest = float(sum);
    if (gx_bits_of(nearest) & 0xfff)
        return gx_narrow<Format>(nearest);
    double part = sum - product, error = (product - (sum - part)) + (z - part);
    return gx_narrow<Format>(gx_round_to_odd(nearest, (sum - nearest) + error));
}

// The conversion stops at the ends of the type's range. A NaN becomes 0, or in 64 bits the integer
// with only its top bit set.
GX_HARDWARE unsigned long long gx_round_to_integer(float x, gx_rounding mode, int bits,
                                                   bool is_signed)
{
    const unsigned long long most = ~0ULL >> (64 - bits + is_signed);
    const long long least = is_signed ? ~most : 0;
    if (x != x)
        return bits == 64 ? 1ULL << 63 : 0;
    x = mode == gx_rn   ? __builtin_rintf(x)
        : mode == gx_ru ? __builtin_ceilf(x)
        : mode == gx_rd ? __builtin_floorf(x)
                        : x;
    if (x < 0)
        return x <= float(least) ? least : (long long)x;
    return x >= float(most) ? most : (unsigned long long)x;
}

template <class T> GX_ALWAYS_INLINE T gx_float_to_integer(float x, gx_rounding mode)
{
    return T(gx_round_to_integer(x, mode, 8 * sizeof(T), T(-1) < 0));
}

// The operations that take a GPU one instruction, for one number or for a pair.
enum gx_float16_operation {
    gx_add,
    gx_subtract,
    gx_multiply,
    gx_fused,
    gx_least,
    gx_greatest,
    gx_least_or_nan,
    gx_greatest_or_nan,
    gx_negate,
    gx_absolute,
    gx_saturated,
    gx_rectified,
};

// A NaN loses to a number, and −0 is less than +0.
template <class Format>
GX_ALWAYS_INLINE unsigned short gx_choose(unsigned short a, unsigned short b, bool wants_least)
{
    float x = Format::widen(a), y = Format::widen(b);
    if (x != x || y != y)
        return x == x ? a : y == y ? b : gx_float16_nan;
    return x == y ? wants_least ? a | b : a & b : (x < y) == wants_least ? a : b;
}

// A float has more than twice the bits, so rounding a sum or a product twice does no harm.
template <class Format>
GX_ALWAYS_INLINE unsigned short gx_operate(gx_float16_operation operation, unsigned short a,
                                           unsigned short b, unsigned short c)
{
    float x = Format::widen(a), y = Format::widen(b);
    switch (operation) {
    case gx_add:
        return gx_narrow<Format>(x + y);
    case gx_subtract:
        return gx_narrow<Format>(x - y);
    case gx_multiply:
        return gx_narrow<Format>(x * y);
    case gx_fused:
        return gx_narrow_fma<Format>(x, y, Format::widen(c));
    case gx_least:
    case gx_greatest:
        return gx_choose<Format>(a, b, operation == gx_least);
    case gx_least_or_nan:
    case gx_greatest_or_nan:
        return x != x || y != y ? gx_float16_nan
                                : gx_choose<Format>(a, b, operation == gx_least_or_nan);
    case gx_negate:
        return x != x ? gx_float16_nan : a ^ gx_float16_sign;
    case gx_absolute:
        return x != x ? gx_float16_nan : a & ~gx_float16_sign;
    case gx_saturated:
        return x > 1 ? Format::one : x > 0 ? a : 0;
    default:
        return x != x ? gx_float16_nan : x > 0 ? a : 0;
    }
}

// The ways in which two numbers can compare. A comparison is the set of those for which it holds.
enum {
    gx_less = 1,
    gx_equal = 2,
    gx_greater = 4,
    gx_unordered = 8
};

GX_EXPRESSION(bool gx_compare(float x, float y, int ways),
              ((ways & gx_less) && x < y) || ((ways & gx_equal) && x == y) ||
                  ((ways & gx_greater) && x > y) || ((ways & gx_unordered) && (x != x || y != y)))

#endif
