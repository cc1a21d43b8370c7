// The maths functions, and the common intrinsics on bits and integers. The fast forms, such as
// __expf, have a GPU's special cases, but are as accurate here as the ordinary ones.

template <bool, class T> struct gx_if {
};
template <class T> struct gx_if<true, T> {
    typedef T type;
};

// `double` for an integer type, and no type for any other.
template <class T> using gx_integer_to_double = typename gx_if<T(1) / T(2) == 0, double>::type;

#ifdef GX_PROGRAM
#define GX_MATH1(name)
#define GX_MATH2(name)
#else
// Declares a function of the C library, with CUDA's overloads for float and for integers.
#define GX_MATH1(name)                                                                             \
    extern "C" double name(double) noexcept;                                                       \
    extern "C" float name##f(float) noexcept;                                                      \
    GX_INLINE float name(float x)                                                                  \
    {                                                                                              \
        return name##f(x);                                                                         \
    }                                                                                              \
    template <class T> GX_INLINE gx_integer_to_double<T> name(T x)                                 \
    {                                                                                              \
        return name(double(x));                                                                    \
    }

// The same for two arguments. Mixed types are computed in double, as in <cmath>.
#define GX_MATH2(name)                                                                             \
    extern "C" double name(double, double) noexcept;                                               \
    extern "C" float name##f(float, float) noexcept;                                               \
    GX_INLINE float name(float x, float y)                                                         \
    {                                                                                              \
        return name##f(x, y);                                                                      \
    }                                                                                              \
    template <class A, class B> GX_INLINE double name(A x, B y)                                    \
    {                                                                                              \
        return name(double(x), double(y));                                                         \
    }
#endif

// Defines a function that the C library lacks, from an expression in double.
#define GX_MATH1_FROM(name, result)                                                                \
    GX_INTRINSIC double name(double x)                                                             \
    {                                                                                              \
        return result;                                                                             \
    }                                                                                              \
    GX_INTRINSIC float name##f(float x)                                                            \
    {                                                                                              \
        return float(name(double(x)));                                                             \
    }                                                                                              \
    GX_INLINE float name(float x)                                                                  \
    {                                                                                              \
        return name##f(x);                                                                         \
    }

#define GX_FOR_EACH(X, a, b, c, d) X(a) X(b) X(c) X(d)

// With these, a loop that is marked `omp simd` calls glibc's vector functions.
#if defined(GX_VECTOR_MATH) && defined(__x86_64__)
#define GX_SIMD __attribute__((const, simd("notinbranch")))
#define GX_VECTOR1(name)                                                                           \
    extern "C" GX_SIMD double name(double) noexcept;                                               \
    extern "C" GX_SIMD float name##f(float) noexcept;
GX_FOR_EACH(GX_VECTOR1, sin, cos, exp, log)
extern "C" GX_SIMD double pow(double, double) noexcept;
extern "C" GX_SIMD float powf(float, float) noexcept;
#endif

GX_FOR_EACH(GX_MATH1, sin, cos, tan, asin)
GX_FOR_EACH(GX_MATH1, acos, atan, sinh, cosh)
GX_FOR_EACH(GX_MATH1, tanh, asinh, acosh, atanh)
GX_FOR_EACH(GX_MATH1, exp, exp2, exp10, expm1)
GX_FOR_EACH(GX_MATH1, log, log2, log10, log1p)
GX_FOR_EACH(GX_MATH1, sqrt, cbrt, erf, erfc)
GX_FOR_EACH(GX_MATH1, tgamma, lgamma, logb, fabs)
GX_FOR_EACH(GX_MATH1, floor, ceil, round, trunc)
GX_FOR_EACH(GX_MATH1, rint, nearbyint, j0, j1)
GX_FOR_EACH(GX_MATH2, pow, atan2, hypot, fmod)
GX_FOR_EACH(GX_MATH2, fmin, fmax, fdim, copysign)
GX_MATH2(remainder)
GX_MATH2(nextafter)

GX_MATH1_FROM(rsqrt, 1 / sqrt(x))
GX_MATH1_FROM(rcbrt, 1 / cbrt(x))
GX_MATH1_FROM(sinpi, x == floor(x) ? 0 * x : sin(3.141592653589793 * remainder(x, 2.0)))
GX_MATH1_FROM(cospi, sinpi(0.5 - fabs(remainder(x, 2.0))))
GX_MATH1_FROM(normcdf, erfc(-x * 0.7071067811865476) / 2)

extern "C" {
double fma(double, double, double) noexcept;
float fmaf(float, float, float) noexcept;
void sincos(double, double *, double *) noexcept;
void sincosf(float, float *, float *) noexcept;
double ldexp(double, int) noexcept;
float ldexpf(float, int) noexcept;
double frexp(double, int *) noexcept;
float frexpf(float, int *) noexcept;
double modf(double, double *) noexcept;
float modff(float, float *) noexcept;
}

// Defines a function that is a single expression, in one line.
#define GX_FUNCTION(declaration, ...)                                                              \
    GX_INLINE declaration                                                                          \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }

#define GX_INTRINSIC_FUNCTION(declaration, ...)                                                    \
    GX_INTRINSIC declaration                                                                       \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }

GX_FUNCTION(void sincos(float x, float *s, float *c), sincosf(x, s, c))
GX_FUNCTION(void sincospi(double x, double *s, double *c), *s = sinpi(x), *c = cospi(x), void())
GX_FUNCTION(void sincospif(float x, float *s, float *c), *s = sinpi(x), *c = cospi(x), void())

#ifndef GX_PROGRAM
// The result is a float, as under NVRTC. nvcc makes it a double.
GX_FUNCTION(float pow(float x, int y), powf(x, float(y)))
GX_FUNCTION(float ldexp(float x, int exponent), ldexpf(x, exponent))
GX_FUNCTION(float fma(float x, float y, float z), fmaf(x, y, z))
GX_FUNCTION(float modf(float x, float *whole), modff(x, whole))
GX_FUNCTION(float frexp(float x, int *exponent), frexpf(x, exponent))

GX_FUNCTION(bool isnan(double x), __builtin_isnan(x))
GX_FUNCTION(bool isinf(double x), __builtin_isinf(x))
GX_FUNCTION(bool isfinite(double x), __builtin_isfinite(x))
GX_FUNCTION(bool signbit(double x), __builtin_signbit(x))

GX_FUNCTION(int abs(int x), x < 0 ? -x : x)
GX_FUNCTION(long abs(long x), x < 0 ? -x : x)
GX_FUNCTION(long long abs(long long x), x < 0 ? -x : x)
GX_FUNCTION(float abs(float x), fabsf(x))
GX_FUNCTION(double abs(double x), fabs(x))
#endif

// CUDA's overloads of min and max mix float with double, and signed with unsigned of one size. A
// user's formula may mix any types, so its source specialises this.
template <class A, class B, class = void>
constexpr bool gx_can_compare =
    gx_is_among<A, float, double> ? gx_is_among<B, float, double>
                                  : !gx_is_among<B, float, double> && sizeof(A) == sizeof(B);

// As on the GPU, a NaN loses to a number.
template <class A, class B> GX_INLINE auto min(A a, B b) -> decltype(a + b)
{
    static_assert(gx_can_compare<decltype(+a), decltype(+b)>,
                  "CUDA has no min of these two types; cast one argument to the type of the other");
    decltype(a + b) x = a, y = b;
#ifdef GX_COUNTED
    if constexpr (gx_is_among<decltype(x), float, double>)
        return fmin(x, y);
#endif
    return y < x || x != x ? y : x;
}

template <class A, class B> GX_INLINE auto max(A a, B b) -> decltype(a + b)
{
    static_assert(gx_can_compare<decltype(+a), decltype(+b)>,
                  "CUDA has no max of these two types; cast one argument to the type of the other");
    decltype(a + b) x = a, y = b;
#ifdef GX_COUNTED
    if constexpr (gx_is_among<decltype(x), float, double>)
        return fmax(x, y);
#endif
    return y > x || x != x ? y : x;
}

#define GX_FAST(name) GX_INTRINSIC_FUNCTION(float __##name(float x), name(x))
GX_FOR_EACH(GX_FAST, exp10f, logf, log2f, log10f)
GX_FAST(expf)
GX_FAST(tanhf)

// A GPU counts an angle in turns, in a float. From 2^23 turns on, that is a whole number.
GX_FUNCTION(float gx_fast_angle(float x), fabsf(x) < 0x1p23f * 6.2831853f ? x : 0 * x)
GX_INTRINSIC_FUNCTION(float __sinf(float x), sinf(gx_fast_angle(x)))
GX_INTRINSIC_FUNCTION(float __cosf(float x), cosf(gx_fast_angle(x)))
GX_INTRINSIC_FUNCTION(float __tanf(float x), tanf(gx_fast_angle(x)))
// A GPU computes this through the logarithm, so a negative base gives NaN, and so does 0 to the
// power of 0.
GX_INTRINSIC_FUNCTION(float __powf(float x, float y), float(exp2(y *log2(double(x)))))
GX_FUNCTION(void __sincosf(float x, float *s, float *c), *s = __sinf(x), *c = __cosf(x), void())
// A GPU multiplies by the reciprocal, which it flushes to 0 if that is not a normal number.
GX_INTRINSIC_FUNCTION(float __fdividef(float x, float y),
                      fabsf(y) > 0x1p126f ? x * copysignf(0, y) : x / y)
GX_INTRINSIC_FUNCTION(float __saturatef(float x), x > 0 ? min(x, 1.0f) : 0)

GX_FUNCTION(int __float_as_int(float x), gx_bits<int>(x))
GX_FUNCTION(unsigned __float_as_uint(float x), gx_bits<unsigned>(x))
GX_FUNCTION(float __int_as_float(int x), gx_bits<float>(x))
GX_FUNCTION(float __uint_as_float(unsigned x), gx_bits<float>(x))
GX_FUNCTION(long long __double_as_longlong(double x), gx_bits<long long>(x))
GX_FUNCTION(double __longlong_as_double(long long x), gx_bits<double>(x))

GX_INTRINSIC_FUNCTION(int __popc(unsigned x), __builtin_popcount(x))
GX_INTRINSIC_FUNCTION(int __popcll(unsigned long long x), __builtin_popcountll(x))
GX_INTRINSIC_FUNCTION(int __clz(int x), x ? __builtin_clz(x) : 32)
GX_INTRINSIC_FUNCTION(int __clzll(long long x), x ? __builtin_clzll(x) : 64)
GX_INTRINSIC_FUNCTION(int __ffs(int x), __builtin_ffs(x))
GX_INTRINSIC_FUNCTION(int __ffsll(long long x), __builtin_ffsll(x))
GX_INTRINSIC_FUNCTION(int __mulhi(int x, int y), int((long long)x *y >> 32))
GX_INTRINSIC_FUNCTION(unsigned __umulhi(unsigned x, unsigned y),
                      unsigned((unsigned long long)x *y >> 32))

GX_INTRINSIC unsigned __brev(unsigned x)
{
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return __builtin_bswap32((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
}
