// Defines a 16-bit type, its pair, and all their functions. cuda_fp16.h and cuda_bf16.h each
// include it once, after defining these macros:
//
//     GX_ONE, GX_TWO        the two types
//     GX_RAW, GX_RAW_TWO    the structs that give their bits
//     GX_FORMAT             a format from float16-formats.hpp
//     GX_NAME(start, end)   a function's name, with `half` or `bfloat16` between the two parts

struct alignas(2) GX_RAW {
    unsigned short x;
};

struct alignas(4) GX_RAW_TWO {
    unsigned short x, y;
};

// The counter knows these functions by their names, and counts each as one instruction.
GX_HARDWARE float GX_NAME(gx_widen_, )(unsigned short bits)
{
    return GX_FORMAT::widen(bits);
}

GX_HARDWARE unsigned short GX_NAME(gx_narrow_, )(float x, gx_rounding mode)
{
    return gx_narrow<GX_FORMAT>(x, mode);
}

GX_HARDWARE unsigned short GX_NAME(gx_double_to_, )(double x, gx_rounding mode)
{
    return gx_narrow_wide<GX_FORMAT>(x, mode);
}

GX_HARDWARE unsigned short GX_NAME(gx_integer_to_, )(unsigned long long x, bool is_signed,
                                                     gx_rounding mode)
{
    return gx_narrow_wide<GX_FORMAT>(is_signed ? (long double)(long long)x : (long double)x, mode);
}

GX_HARDWARE unsigned short GX_NAME(gx_operate_, )(gx_float16_operation operation, unsigned short a,
                                                  unsigned short b, unsigned short c)
{
    return gx_operate<GX_FORMAT>(operation, a, b, c);
}

GX_HARDWARE unsigned GX_NAME(gx_operate_, 2)(gx_float16_operation operation, unsigned a, unsigned b,
                                             unsigned c)
{
    return gx_operate<GX_FORMAT>(operation, a, b, c) |
           unsigned(gx_operate<GX_FORMAT>(operation, a >> 16, b >> 16, c >> 16)) << 16;
}

GX_HARDWARE bool GX_NAME(gx_compare_, )(unsigned short a, unsigned short b, int ways)
{
    return gx_compare(GX_FORMAT::widen(a), GX_FORMAT::widen(b), ways);
}

#define GX_FROM_NUMBER(T, ...)                                                                     \
    GX_ALWAYS_INLINE GX_ONE(T from) : x(__VA_ARGS__)                                               \
    {                                                                                              \
    }

struct alignas(2) GX_ONE {
    typedef GX_FORMAT gx_format;
    unsigned short x;

    GX_ONE() = default;
    constexpr GX_FROM_NUMBER(GX_RAW, from.x);
    GX_FROM_NUMBER(float, GX_NAME(gx_narrow_, )(from, gx_rn));
    GX_FROM_NUMBER(double, GX_NAME(gx_double_to_, )(from, gx_rn));
    GX_FROM_NUMBER(int, GX_NAME(gx_double_to_, )(from, gx_rn));
    GX_FROM_NUMBER(unsigned, GX_NAME(gx_double_to_, )(from, gx_rn));
    GX_FROM_NUMBER(long, GX_NAME(gx_integer_to_, )(from, true, gx_rn));
    GX_FROM_NUMBER(long long, GX_NAME(gx_integer_to_, )(from, true, gx_rn));
    GX_FROM_NUMBER(unsigned long, GX_NAME(gx_integer_to_, )(from, false, gx_rn));
    GX_FROM_NUMBER(unsigned long long, GX_NAME(gx_integer_to_, )(from, false, gx_rn));
    // From the other 16-bit type, and from a volatile one.
    template <class T, class = typename T::gx_format>
    GX_FROM_NUMBER(const volatile T &, GX_NAME(gx_narrow_, )(from, gx_rn));

    template <class = void> GX_ALWAYS_INLINE void operator=(GX_ONE from) volatile
    {
        x = from.x;
    }

    GX_EXPRESSION(operator float() const, GX_NAME(gx_widen_, )(x))
    GX_EXPRESSION(operator float() const volatile, GX_NAME(gx_widen_, )(x))
    GX_EXPRESSION(operator GX_RAW() const, {x})
};

struct alignas(4) GX_TWO {
    GX_ONE x, y;

    GX_TWO() = default;
    GX_ALWAYS_INLINE constexpr GX_TWO(GX_ONE low, GX_ONE high) : x(low), y(high)
    {
    }
    GX_ALWAYS_INLINE constexpr GX_TWO(GX_RAW_TWO bits) : x(GX_RAW{bits.x}), y(GX_RAW{bits.y})
    {
    }
    GX_EXPRESSION(operator GX_RAW_TWO() const, {x.x, y.x})
};

// Bits and parts.

GX_EXPRESSION(GX_ONE GX_NAME(__ushort_as_, )(unsigned short bits), GX_RAW{bits})
GX_EXPRESSION(GX_ONE GX_NAME(__short_as_, )(short bits), GX_RAW{(unsigned short)bits})
GX_EXPRESSION(unsigned short GX_NAME(__, _as_ushort)(GX_ONE x), x.x)
GX_EXPRESSION(short GX_NAME(__, _as_short)(GX_ONE x), short(x.x))
GX_EXPRESSION(unsigned gx_word(GX_TWO x), __builtin_bit_cast(unsigned, x))
#define GX_OF_BITS(...) GX_ONE(GX_RAW{__VA_ARGS__})
#define GX_OF_WORD(...) __builtin_bit_cast(GX_TWO, unsigned(__VA_ARGS__))

GX_EXPRESSION(GX_TWO GX_NAME(make_, 2)(GX_ONE x, GX_ONE y), {x, y})
GX_EXPRESSION(GX_TWO GX_NAME(__halves2, 2)(GX_ONE x, GX_ONE y), {x, y})
GX_EXPRESSION(GX_ONE GX_NAME(__low2, )(GX_TWO a), a.x)
GX_EXPRESSION(GX_ONE GX_NAME(__high2, )(GX_TWO a), a.y)
GX_EXPRESSION(GX_TWO GX_NAME(__low2, 2)(GX_TWO a), {a.x, a.x})
GX_EXPRESSION(GX_TWO GX_NAME(__high2, 2)(GX_TWO a), {a.y, a.y})
GX_EXPRESSION(GX_TWO GX_NAME(__lows2, 2)(GX_TWO a, GX_TWO b), {a.x, b.x})
GX_EXPRESSION(GX_TWO GX_NAME(__highs2, 2)(GX_TWO a, GX_TWO b), {a.y, b.y})
GX_EXPRESSION(GX_TWO __lowhigh2highlow(GX_TWO a), {a.y, a.x})

// Conversions.

GX_EXPRESSION(GX_ONE GX_NAME(__float2, )(float x), x)
GX_EXPRESSION(GX_ONE GX_NAME(__double2, )(double x), x)
GX_EXPRESSION(float GX_NAME(__, 2float)(GX_ONE x), x)
GX_EXPRESSION(GX_TWO GX_NAME(__float2, 2_rn)(float x), {x, x})
GX_EXPRESSION(GX_TWO GX_NAME(__floats2, 2_rn)(float x, float y), {x, y})
GX_EXPRESSION(GX_TWO GX_NAME(__float22, 2_rn)(float2 a), {a.x, a.y})
GX_EXPRESSION(float2 GX_NAME(__, 22float2)(GX_TWO a), {a.x, a.y})
GX_EXPRESSION(float __low2float(GX_TWO a), a.x)
GX_EXPRESSION(float __high2float(GX_TWO a), a.y)
GX_EXPRESSION(signed char GX_NAME(__, 2char_rz)(GX_ONE x),
              gx_float_to_integer<signed char>(x, gx_rz))
GX_EXPRESSION(unsigned char GX_NAME(__, 2uchar_rz)(GX_ONE x),
              gx_float_to_integer<unsigned char>(x, gx_rz))

#define GX_INTEGER_CONVERSIONS(T, name, mode)                                                      \
    GX_EXPRESSION(T GX_NAME(__, 2##name##_##mode)(GX_ONE x), gx_float_to_integer<T>(x, gx_##mode)) \
    GX_EXPRESSION(GX_ONE GX_NAME(__##name##2, _##mode)(T x),                                       \
                  GX_OF_BITS(GX_NAME(gx_integer_to_, )(x, (T)(-1) < 0, gx_##mode)))
#define GX_CONVERSIONS(mode)                                                                       \
    GX_EXPRESSION(GX_ONE GX_NAME(__float2, _##mode)(float x),                                      \
                  GX_OF_BITS(GX_NAME(gx_narrow_, )(x, gx_##mode)))                                 \
    GX_INTEGER_CONVERSIONS(short, short, mode)                                                     \
    GX_INTEGER_CONVERSIONS(unsigned short, ushort, mode)                                           \
    GX_INTEGER_CONVERSIONS(int, int, mode)                                                         \
    GX_INTEGER_CONVERSIONS(unsigned, uint, mode)                                                   \
    GX_INTEGER_CONVERSIONS(long long, ll, mode)                                                    \
    GX_INTEGER_CONVERSIONS(unsigned long long, ull, mode)
GX_CONVERSIONS(rn)
GX_CONVERSIONS(rz)
GX_CONVERSIONS(ru)
GX_CONVERSIONS(rd)

// Arithmetic.

GX_EXPRESSION(GX_ONE gx_apply(gx_float16_operation operation, GX_ONE a, GX_ONE b = {},
                              GX_ONE c = {}),
              GX_OF_BITS(GX_NAME(gx_operate_, )(operation, a.x, b.x, c.x)))
GX_EXPRESSION(GX_TWO gx_apply(gx_float16_operation operation, GX_TWO a, GX_TWO b = {},
                              GX_TWO c = {}),
              GX_OF_WORD(GX_NAME(gx_operate_, 2)(operation, gx_word(a), gx_word(b), gx_word(c))))
GX_EXPRESSION(GX_ONE __hdiv(GX_ONE a, GX_ONE b), float(a) / float(b))
GX_EXPRESSION(GX_TWO __h2div(GX_TWO a, GX_TWO b), {__hdiv(a.x, b.x), __hdiv(a.y, b.y)})

#define GX_OPERATOR(T, sign, function)                                                             \
    GX_EXPRESSION(T operator sign(const T &a, const T &b), function(a, b))                         \
    GX_EXPRESSION(T &operator sign##=(T &a, const T &b), a = function(a, b))
#define GX_BASIC(T, name, sign, operation)                                                         \
    GX_EXPRESSION(T name(T a, T b), gx_apply(operation, a, b))                                     \
    GX_EXPRESSION(T name##_rn(T a, T b), name(a, b))                                               \
    GX_EXPRESSION(T name##_sat(T a, T b), gx_apply(gx_saturated, name(a, b)))                      \
    GX_OPERATOR(T, sign, name)
#define GX_STEP(T, sign, function, one)                                                            \
    GX_EXPRESSION(T &operator sign(T &a), a = function(a, one))                                    \
    GX_ALWAYS_INLINE T operator sign(T &a, int)                                                    \
    {                                                                                              \
        T old = a;                                                                                 \
        sign a;                                                                                    \
        return old;                                                                                \
    }
// `two` is 2 for a pair, and empty for one number.
#define GX_OPERATIONS(T, two, one)                                                                 \
    GX_BASIC(T, __hadd##two, +, gx_add)                                                            \
    GX_BASIC(T, __hsub##two, -, gx_subtract)                                                       \
    GX_BASIC(T, __hmul##two, *, gx_multiply)                                                       \
    GX_OPERATOR(T, /, __h##two##div)                                                               \
    GX_EXPRESSION(T __hfma##two(T a, T b, T c), gx_apply(gx_fused, a, b, c))                       \
    GX_EXPRESSION(T __hfma##two##_sat(T a, T b, T c),                                              \
                  gx_apply(gx_saturated, __hfma##two(a, b, c)))                                    \
    GX_EXPRESSION(T __hfma##two##_relu(T a, T b, T c),                                             \
                  gx_apply(gx_rectified, __hfma##two(a, b, c)))                                    \
    GX_EXPRESSION(T __hmin##two(T a, T b), gx_apply(gx_least, a, b))                               \
    GX_EXPRESSION(T __hmax##two(T a, T b), gx_apply(gx_greatest, a, b))                            \
    GX_EXPRESSION(T __hmin##two##_nan(T a, T b), gx_apply(gx_least_or_nan, a, b))                  \
    GX_EXPRESSION(T __hmax##two##_nan(T a, T b), gx_apply(gx_greatest_or_nan, a, b))               \
    GX_EXPRESSION(T __habs##two(T a), gx_apply(gx_absolute, a))                                    \
    GX_EXPRESSION(T __hneg##two(T a), gx_apply(gx_negate, a))                                      \
    GX_EXPRESSION(T operator-(const T &a), __hneg##two(a))                                         \
    GX_EXPRESSION(T operator+(const T &a), a)                                                      \
    GX_STEP(T, ++, __hadd##two, one)                                                               \
    GX_STEP(T, --, __hsub##two, one)
GX_OPERATIONS(GX_ONE, , GX_OF_BITS(GX_FORMAT::one))
GX_OPERATIONS(GX_TWO, 2, GX_OF_WORD(GX_FORMAT::one * 0x10001))

// The pairs are complex numbers.
GX_EXPRESSION(GX_TWO __hcmadd(GX_TWO a, GX_TWO b, GX_TWO c),
              {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))})

// Comparisons. Those whose names end in `u` hold if an operand is a NaN.

#define GX_TRUTH(...) GX_OF_BITS((unsigned short)((__VA_ARGS__)*GX_FORMAT::one))
#define GX_FLOAT16_TEST(name, ways)                                                                \
    GX_EXPRESSION(bool __h##name(GX_ONE a, GX_ONE b), GX_NAME(gx_compare_, )(a.x, b.x, ways))      \
    GX_EXPRESSION(GX_TWO __h##name##2(GX_TWO a, GX_TWO b),                                         \
                  {GX_TRUTH(__h##name(a.x, b.x)), GX_TRUTH(__h##name(a.y, b.y))})                  \
    GX_EXPRESSION(unsigned __h##name##2_mask(GX_TWO a, GX_TWO b),                                  \
                  __h##name(a.x, b.x) * 0xffffU | __h##name(a.y, b.y) * 0xffff0000U)               \
    GX_EXPRESSION(bool __hb##name##2(GX_TWO a, GX_TWO b), __h##name##2_mask(a, b) == ~0U)
#define GX_FLOAT16_TESTS(name, ways, sign, name_for_sign)                                          \
    GX_FLOAT16_TEST(name, ways)                                                                    \
    GX_FLOAT16_TEST(name##u, ways | gx_unordered)                                                  \
    GX_EXPRESSION(bool operator sign(const GX_ONE &a, const GX_ONE &b), __h##name_for_sign(a, b))  \
    GX_EXPRESSION(bool operator sign(const GX_TWO &a, const GX_TWO &b),                            \
                  __hb##name_for_sign##2(a, b))
GX_FLOAT16_TESTS(eq, gx_equal, ==, eq)
GX_FLOAT16_TESTS(ne, gx_less | gx_greater, !=, neu)
GX_FLOAT16_TESTS(lt, gx_less, <, lt)
GX_FLOAT16_TESTS(le, gx_less | gx_equal, <=, le)
GX_FLOAT16_TESTS(gt, gx_greater, >, gt)
GX_FLOAT16_TESTS(ge, gx_greater | gx_equal, >=, ge)

GX_EXPRESSION(bool __hisnan(GX_ONE a), __hneu(a, a))
GX_EXPRESSION(GX_TWO __hisnan2(GX_TWO a), __hneu2(a, a))
GX_EXPRESSION(int __hisinf(GX_ONE a),
              (a.x == GX_FORMAT::infinity) - (a.x == (GX_FORMAT::infinity | gx_float16_sign)))

// The rest is for device code only.
#ifdef __CUDACC__
#define GX_MATHS(name, result)                                                                     \
    GX_ALWAYS_INLINE GX_ONE h##name(GX_ONE a)                                                      \
    {                                                                                              \
        float x = a;                                                                               \
        return result;                                                                             \
    }                                                                                              \
    GX_EXPRESSION(GX_TWO h2##name(GX_TWO a), {h##name(a.x), h##name(a.y)})
#define GX_AS_FLOAT(name) GX_MATHS(name, name##f(x))
GX_FOR_EACH(GX_AS_FLOAT, ceil, floor, rint, trunc)
GX_FOR_EACH(GX_AS_FLOAT, exp, exp2, exp10, tanh)
GX_FOR_EACH(GX_AS_FLOAT, log, log2, log10, sqrt)
GX_AS_FLOAT(sin)
GX_AS_FLOAT(cos)
GX_AS_FLOAT(rsqrt)
GX_MATHS(rcp, 1 / x)
GX_MATHS(tanh_approx, tanhf(x))

#define GX_FLOAT16_SHUFFLE(name, Lane)                                                             \
    GX_EXPRESSION(GX_ONE name(unsigned mask, GX_ONE value, Lane by, int width = gx_lanes),         \
                  GX_OF_BITS((unsigned short)name(mask, unsigned(value.x), by, width)))            \
    GX_EXPRESSION(GX_TWO name(unsigned mask, GX_TWO value, Lane by, int width = gx_lanes),         \
                  GX_OF_WORD(name(mask, gx_word(value), by, width)))
GX_FLOAT16_SHUFFLE(__shfl_sync, int)
GX_FLOAT16_SHUFFLE(__shfl_up_sync, unsigned)
GX_FLOAT16_SHUFFLE(__shfl_down_sync, unsigned)
GX_FLOAT16_SHUFFLE(__shfl_xor_sync, int)

GX_ALWAYS_INLINE GX_ONE atomicAdd(GX_ONE *address, GX_ONE value, int line = __builtin_LINE())
{
    unsigned short bits = value.x;
    return GX_OF_BITS(gx_atomic(&address->x, bits, 0, line, [=](unsigned short old) {
        return GX_NAME(gx_operate_, )(gx_add, old, bits, 0);
    }));
}

GX_ALWAYS_INLINE GX_TWO atomicAdd(GX_TWO *address, GX_TWO value, int line = __builtin_LINE())
{
    unsigned word = gx_word(value);
    unsigned before = gx_atomic((unsigned *)address, word, 0, line, [=](unsigned old) {
        return GX_NAME(gx_operate_, 2)(gx_add, old, word, 0);
    });
    return GX_OF_WORD(before);
}
#endif

#undef GX_ONE
#undef GX_TWO
#undef GX_RAW
#undef GX_RAW_TWO
#undef GX_FORMAT
#undef GX_NAME
