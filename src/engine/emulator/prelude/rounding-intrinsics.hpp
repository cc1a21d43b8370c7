// Arithmetic and conversions that name their rounding: to nearest (_rn), towards zero (_rz), up
// (_ru) or down (_rd). prelude-builder.c defines GX_ROUND_rn and the others as <fenv.h> has them.

extern "C" int fesetround(int mode) noexcept;

// The compiler can neither fold, fuse nor move an operation across this.
template <class T> GX_INLINE T gx_opaque(T x)
{
    __asm__ volatile("" : "+g"(x));
    return x;
}

// Never inlined, so that none of the caller's arithmetic is done in the other mode.
template <class Operation, class... T>
static __attribute__((noipa)) auto gx_directed(int mode, Operation operation, T... operands)
{
    fesetround(mode);
    auto result = gx_opaque(operation(gx_opaque(operands)...));
    fesetround(GX_ROUND_rn);
    return result;
}

template <int Mode, class Operation, class... T>
GX_INLINE auto gx_rounded(Operation operation, T... operands)
{
    if constexpr (Mode == GX_ROUND_rn)
        return gx_opaque(operation(gx_opaque(operands)...));
    else
        return gx_directed(Mode, operation, operands...);
}

#define GX_ROUNDED(Result, name, mode, parameters, expression, ...)                                \
    GX_INTRINSIC_FUNCTION(                                                                         \
        Result name##_##mode parameters,                                                           \
        gx_rounded<GX_ROUND_##mode>([] parameters { return Result(expression); }, __VA_ARGS__))

#define GX_ARITHMETIC(T, prefix, mode)                                                             \
    GX_ROUNDED(T, prefix##add, mode, (T x, T y), x + y, x, y)                                      \
    GX_ROUNDED(T, prefix##sub, mode, (T x, T y), x - y, x, y)                                      \
    GX_ROUNDED(T, prefix##mul, mode, (T x, T y), (x * y), x, y)                                    \
    GX_ROUNDED(T, prefix##div, mode, (T x, T y), x / y, x, y)                                      \
    GX_ROUNDED(T, prefix##rcp, mode, (T x), 1 / x, x)                                              \
    GX_ROUNDED(T, prefix##sqrt, mode, (T x), sqrt(x), x)

#define GX_IN_MODE(mode)                                                                           \
    GX_ARITHMETIC(float, __f, mode)                                                                \
    GX_ARITHMETIC(double, __d, mode)                                                               \
    GX_ROUNDED(float, __fmaf, mode, (float x, float y, float z), fmaf(x, y, z), x, y, z)           \
    GX_ROUNDED(double, __fma, mode, (double x, double y, double z), fma(x, y, z), x, y, z)         \
    GX_INTRINSIC_FUNCTION(float __fmaf_ieee_##mode(float x, float y, float z),                     \
                          __fmaf_##mode(x, y, z))                                                  \
    GX_ROUNDED(float, __double2float, mode, (double x), x, x)                                      \
    GX_ROUNDED(float, __int2float, mode, (int x), x, x)                                            \
    GX_ROUNDED(float, __uint2float, mode, (unsigned x), x, x)                                      \
    GX_ROUNDED(float, __ll2float, mode, (long long x), x, x)                                       \
    GX_ROUNDED(float, __ull2float, mode, (unsigned long long x), x, x)                             \
    GX_ROUNDED(double, __ll2double, mode, (long long x), x, x)                                     \
    GX_ROUNDED(double, __ull2double, mode, (unsigned long long x), x, x)
GX_FOR_EACH(GX_IN_MODE, rn, rz, ru, rd)

GX_FUNCTION(double __int2double_rn(int x), x)
GX_FUNCTION(double __uint2double_rn(unsigned x), x)
GX_INTRINSIC_FUNCTION(float __frsqrt_rn(float x), rsqrtf(x))

// A conversion to an integer stops at the ends of its range. A NaN becomes 0 where both types have
// 32 bits, and otherwise the integer with only its top bit set.
template <class T, class From> GX_INLINE T gx_saturate(From x)
{
    const T most = T(-1) > 0 ? T(-1) : T(~0ULL >> (65 - 8 * sizeof(T))), least = ~most;
    if (x != x)
        return sizeof(T) == 4 && sizeof(From) == 4 ? 0 : T(1ULL << (8 * sizeof(T) - 1));
    return x <= From(least) ? least : x >= From(most) ? most : T(x);
}

#define GX_TO_INTEGER(From, name, T)                                                               \
    GX_INTRINSIC_FUNCTION(T __##From##2##name##_rn(From x), gx_saturate<T>(nearbyint(x)))          \
    GX_INTRINSIC_FUNCTION(T __##From##2##name##_rz(From x), gx_saturate<T>(x))                     \
    GX_INTRINSIC_FUNCTION(T __##From##2##name##_rd(From x), gx_saturate<T>(floor(x)))              \
    GX_INTRINSIC_FUNCTION(T __##From##2##name##_ru(From x), gx_saturate<T>(ceil(x)))
#define GX_TO_INTEGERS(From)                                                                       \
    GX_TO_INTEGER(From, int, int)                                                                  \
    GX_TO_INTEGER(From, uint, unsigned)                                                            \
    GX_TO_INTEGER(From, ll, long long)                                                             \
    GX_TO_INTEGER(From, ull, unsigned long long)
GX_TO_INTEGERS(float)
GX_TO_INTEGERS(double)

#ifndef GX_PROGRAM
#define GX_TO_LONG(T, prefix, rounding)                                                            \
    GX_INTRINSIC_FUNCTION(T prefix##rounding(double x), gx_saturate<T>(rounding(x)))               \
    GX_INTRINSIC_FUNCTION(T prefix##rounding##f(float x), gx_saturate<T>(rounding(x)))
GX_TO_LONG(long, l, rint)
GX_TO_LONG(long, l, round)
GX_TO_LONG(long long, ll, rint)
GX_TO_LONG(long long, ll, round)
#endif
