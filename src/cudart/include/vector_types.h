/* CUDA's vector types and dim3, for C and C++. This file is also a part of the emulator's prelude,
 * so it includes nothing. */
#ifndef __VECTOR_TYPES_H__
/* NOLINTNEXTLINE(clang-diagnostic-reserved-macro-identifier): programs test this name */
#define __VECTOR_TYPES_H__

#ifdef __cplusplus
#define GX_VECTOR_TYPEDEF(name)
#define GX_VECTOR_LITERAL(name)
#else
#define GX_VECTOR_TYPEDEF(name) typedef struct name name;
#define GX_VECTOR_LITERAL(name) (name)
#endif

#define GX_MAKE_VECTOR(name, parameters, ...)                                                      \
    GX_VECTOR_TYPEDEF(name)                                                                        \
    static inline __attribute__((always_inline)) name make_##name parameters                       \
    {                                                                                              \
        return GX_VECTOR_LITERAL(name){__VA_ARGS__};                                               \
    }

#define GX_VECTOR_TYPES(name, T)                                                                   \
    struct name##1                                                                                 \
    {                                                                                              \
        T x;                                                                                       \
    };                                                                                             \
    struct __attribute__((aligned(2 * sizeof(T)))) name##2                                         \
    {                                                                                              \
        T x, y;                                                                                    \
    };                                                                                             \
    struct name##3                                                                                 \
    {                                                                                              \
        T x, y, z;                                                                                 \
    };                                                                                             \
    struct __attribute__((aligned(sizeof(T) < 4 ? 4 * sizeof(T) : 16))) name##4                    \
    {                                                                                              \
        T x, y, z, w;                                                                              \
    };                                                                                             \
    GX_MAKE_VECTOR(name##1, (T x), x)                                                              \
    GX_MAKE_VECTOR(name##2, (T x, T y), x, y)                                                      \
    GX_MAKE_VECTOR(name##3, (T x, T y, T z), x, y, z)                                              \
    GX_MAKE_VECTOR(name##4, (T x, T y, T z, T w), x, y, z, w)

GX_VECTOR_TYPES(char, signed char)
GX_VECTOR_TYPES(uchar, unsigned char)
GX_VECTOR_TYPES(short, short)
GX_VECTOR_TYPES(ushort, unsigned short)
GX_VECTOR_TYPES(int, int)
GX_VECTOR_TYPES(uint, unsigned)
GX_VECTOR_TYPES(long, long)
GX_VECTOR_TYPES(ulong, unsigned long)
GX_VECTOR_TYPES(longlong, long long)
GX_VECTOR_TYPES(ulonglong, unsigned long long)
GX_VECTOR_TYPES(float, float)
GX_VECTOR_TYPES(double, double)

struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z)
    {
    }
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z)
    {
    }
    constexpr operator uint3() const
    {
        return {x, y, z};
    }
#endif
};
GX_VECTOR_TYPEDEF(dim3)

#endif
