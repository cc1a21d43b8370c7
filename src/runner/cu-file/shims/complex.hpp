// The functions of cuComplex.h, for both back ends.

#define GX_COMPLEX_FUNCTION(declaration, ...)                                                      \
    __device__ inline declaration                                                                  \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }

// The quotient is scaled by the divisor's length first, so that no square overflows.
#define GX_COMPLEX(T, Name, f)                                                                     \
    GX_COMPLEX_FUNCTION(T##2 make_cu##Name##Complex(T x, T y), {x, y})                             \
    GX_COMPLEX_FUNCTION(T cuCreal##f(T##2 a), a.x)                                                 \
    GX_COMPLEX_FUNCTION(T cuCimag##f(T##2 a), a.y)                                                 \
    GX_COMPLEX_FUNCTION(T cuCabs##f(T##2 a), hypot##f(a.x, a.y))                                   \
    GX_COMPLEX_FUNCTION(T##2 cuConj##f(T##2 a), {a.x, -a.y})                                       \
    GX_COMPLEX_FUNCTION(T##2 cuCadd##f(T##2 a, T##2 b), {a.x + b.x, a.y + b.y})                    \
    GX_COMPLEX_FUNCTION(T##2 cuCsub##f(T##2 a, T##2 b), {a.x - b.x, a.y - b.y})                    \
    GX_COMPLEX_FUNCTION(T##2 cuCmul##f(T##2 a, T##2 b),                                            \
                        {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x})                            \
    GX_COMPLEX_FUNCTION(T##2 cuCfma##f(T##2 a, T##2 b, T##2 c), cuCadd##f(cuCmul##f(a, b), c))     \
    __device__ inline T##2 cuCdiv##f(T##2 a, T##2 b)                                               \
    {                                                                                              \
        T length = cuCabs##f(b);                                                                   \
        return cuCmul##f({a.x / length, a.y / length}, {b.x / length, -b.y / length});             \
    }
GX_COMPLEX(float, Float, f)
GX_COMPLEX(double, Double, )

GX_COMPLEX_FUNCTION(float2 make_cuComplex(float x, float y), {x, y})
GX_COMPLEX_FUNCTION(double2 cuComplexFloatToDouble(float2 a), {a.x, a.y})
GX_COMPLEX_FUNCTION(float2 cuComplexDoubleToFloat(double2 a), {float(a.x), float(a.y)})
