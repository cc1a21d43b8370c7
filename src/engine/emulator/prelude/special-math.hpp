// The rarer maths functions. Those that the C library lacks are computed in double.

GX_MATH1(y0)
GX_MATH1(y1)

extern "C" {
double scalbn(double, int) noexcept;
float scalbnf(float, int) noexcept;
double scalbln(double, long) noexcept;
float scalblnf(float, long) noexcept;
double remquo(double, double, int *) noexcept;
float remquof(float, float, int *) noexcept;
double nan(const char *) noexcept;
float nanf(const char *) noexcept;
double gx_jn(int, double) noexcept __asm__("jn");
double gx_yn(int, double) noexcept __asm__("yn");
}

#ifndef GX_PROGRAM
GX_FUNCTION(float scalbn(float x, int n), scalbnf(x, n))
GX_FUNCTION(float scalbln(float x, long n), scalblnf(x, n))
GX_FUNCTION(float remquo(float x, float y, int *quotient), remquof(x, y, quotient))
GX_INTRINSIC_FUNCTION(int ilogb(double x), x == 0 || x != x ? ~__INT_MAX__
                                           : isinf(x)       ? __INT_MAX__
                                                            : int(logb(x)))
GX_INTRINSIC_FUNCTION(int ilogbf(float x), ilogb(x))

// CUDA has no Bessel functions of negative order.
#define GX_BESSEL(name)                                                                            \
    GX_INTRINSIC_FUNCTION(double name(int n, double x),                                            \
                          n < 0 ? __builtin_nan("") : gx_##name(n, x))                             \
    GX_INTRINSIC_FUNCTION(float name##f(int n, float x), float(name(n, double(x))))                \
    GX_INTRINSIC_FUNCTION(float name(int n, float x), name##f(n, x))
GX_BESSEL(jn)
GX_BESSEL(yn)
#endif

// The power series, whose terms all have one sign. `order` is 0 or 1.
inline double gx_bessel_i(int order, double x)
{
    double term = order ? x / 2 : 1, sum = x != x ? x : term;
    for (int k = 1; fabs(term) > 1e-17 * fabs(sum); k++) {
        term *= x / 2 / k * (x / 2 / (k + order));
        sum += term;
    }
    return sum;
}
GX_MATH1_FROM(cyl_bessel_i0, gx_bessel_i(0, x))
GX_MATH1_FROM(cyl_bessel_i1, gx_bessel_i(1, x))

constexpr double gx_root_pi = 1.772453850905516;

// Where erfc would underflow, the asymptotic series has converged within a few terms.
inline double gx_erfcx(double x)
{
    if (x < -27)
        return __builtin_inf();
    double square = x * x, term = 1, sum = 1;
    if (x < 25)
        return exp(square) * erfc(x) * (1 + fma(x, x, -square));
    for (int k = 1; k < 9; k++)
        sum += term *= (0.5 - k) / square;
    return sum / x / gx_root_pi;
}
GX_MATH1_FROM(erfcx, gx_erfcx(x))

// Newton's method on erf, for |y| up to a half.
inline double gx_erfinv_near_zero(double y)
{
    double x = y * (gx_root_pi / 2);
    for (int step = 0; y != 0 && step < 4; step++)
        x -= (erf(x) - y) * exp(x * x) * (gx_root_pi / 2);
    return x;
}

// Newton's method on the logarithm of erfc, for y up to a half.
inline double gx_erfcinv_in_tail(double y)
{
    double goal = log(y), x = sqrt(-goal);
    for (int step = 0; y > 0 && step < 6; step++) {
        double scaled = gx_erfcx(x);
        x += (log(scaled) - x * x - goal) * scaled * (gx_root_pi / 2);
    }
    return x;
}
GX_MATH1_FROM(erfinv, fabs(x) <= 0.5 ? gx_erfinv_near_zero(x)
                                     : copysign(gx_erfcinv_in_tail(1 - fabs(x)), x))
GX_MATH1_FROM(erfcinv, x < 0.5 ? gx_erfcinv_in_tail(x) : erfinv(1 - x))
GX_MATH1_FROM(normcdfinv, 0 - 1.4142135623730951 * erfcinv(2 * x))

template <class T> GX_INLINE double gx_norm(int count, const T *values)
{
    double length = 0;
    for (int i = 0; i < count; i++)
        length = hypot(length, double(values[i]));
    return length;
}

#define GX_NORMS(T, f)                                                                             \
    GX_INTRINSIC_FUNCTION(T norm##f(int count, const T *values), T(gx_norm(count, values)))        \
    GX_INTRINSIC_FUNCTION(T rnorm##f(int count, const T *values), T(1 / gx_norm(count, values)))   \
    GX_INTRINSIC_FUNCTION(T rhypot##f(T x, T y), T(1 / hypot(double(x), double(y))))               \
    GX_INTRINSIC_FUNCTION(T norm3d##f(T x, T y, T z), T(gx_hypot4(x, y, z, 0)))                    \
    GX_INTRINSIC_FUNCTION(T rnorm3d##f(T x, T y, T z), T(1 / gx_hypot4(x, y, z, 0)))               \
    GX_INTRINSIC_FUNCTION(T norm4d##f(T x, T y, T z, T w), T(gx_hypot4(x, y, z, w)))               \
    GX_INTRINSIC_FUNCTION(T rnorm4d##f(T x, T y, T z, T w), T(1 / gx_hypot4(x, y, z, w)))
GX_INTRINSIC_FUNCTION(double gx_hypot4(double x, double y, double z, double w),
                      hypot(hypot(x, y), hypot(z, w)))
GX_NORMS(float, f)
GX_NORMS(double, )

#define GX_CLASSIFIERS(T, f)                                                                       \
    GX_INTRINSIC_FUNCTION(int __isnan##f(T x), isnan(x))                                           \
    GX_INTRINSIC_FUNCTION(int __isinf##f(T x), isinf(x))                                           \
    GX_INTRINSIC_FUNCTION(int __finite##f(T x), isfinite(x))                                       \
    GX_INTRINSIC_FUNCTION(int __signbit##f(T x), signbit(x))
#ifndef GX_PROGRAM
GX_CLASSIFIERS(float, f)
GX_CLASSIFIERS(double, )
#endif
