/* Complex numbers in single and double precision, for host and device code. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include "vector_types.h"

#include <math.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

/* `f` is the suffix of the functions for that precision. */
#define GX_COMPLEX_FUNCTIONS(Complex, Real, f)                                                     \
    static inline Complex make_##Complex(Real real, Real imaginary)                                \
    {                                                                                              \
        return make_##Real##2(real, imaginary);                                                    \
    }                                                                                              \
    static inline Real cuCreal##f(Complex a)                                                       \
    {                                                                                              \
        return a.x;                                                                                \
    }                                                                                              \
    static inline Real cuCimag##f(Complex a)                                                       \
    {                                                                                              \
        return a.y;                                                                                \
    }                                                                                              \
    static inline Real cuCabs##f(Complex a)                                                        \
    {                                                                                              \
        return __builtin_hypot##f(a.x, a.y);                                                       \
    }                                                                                              \
    static inline Complex cuConj##f(Complex a)                                                     \
    {                                                                                              \
        return make_##Complex(a.x, -a.y);                                                          \
    }                                                                                              \
    static inline Complex cuCadd##f(Complex a, Complex b)                                          \
    {                                                                                              \
        return make_##Complex(a.x + b.x, a.y + b.y);                                               \
    }                                                                                              \
    static inline Complex cuCsub##f(Complex a, Complex b)                                          \
    {                                                                                              \
        return make_##Complex(a.x - b.x, a.y - b.y);                                               \
    }                                                                                              \
    static inline Complex cuCmul##f(Complex a, Complex b)                                          \
    {                                                                                              \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                       \
    }                                                                                              \
    static inline Complex cuCfma##f(Complex a, Complex b, Complex c)                               \
    {                                                                                              \
        return cuCadd##f(cuCmul##f(a, b), c);                                                      \
    }                                                                                              \
    static inline Complex cuCdiv##f(Complex a, Complex b)                                          \
    {                                                                                              \
        /* Both are scaled first, so that the squares do not overflow. */                          \
        Real scale = __builtin_fabs##f(b.x) + __builtin_fabs##f(b.y);                              \
        Complex unit = make_##Complex(b.x / scale, -b.y / scale);                                  \
        Complex product = cuCmul##f(make_##Complex(a.x / scale, a.y / scale), unit);               \
        Real square = unit.x * unit.x + unit.y * unit.y;                                           \
        return make_##Complex(product.x / square, product.y / square);                             \
    }

GX_COMPLEX_FUNCTIONS(cuFloatComplex, float, f)
GX_COMPLEX_FUNCTIONS(cuDoubleComplex, double, )

static inline cuComplex make_cuComplex(float real, float imaginary)
{
    return make_float2(real, imaginary);
}

static inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a)
{
    return make_double2(a.x, a.y);
}

static inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a)
{
    return make_float2((float)a.x, (float)a.y);
}

#endif
