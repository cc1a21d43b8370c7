// CUDA 13's vectors of four 8-byte numbers, such as double4_32a, whose names give their alignment.

#define GX_ALIGNED_VECTOR(name, T, bytes)                                                          \
    struct alignas(bytes) name##4_##bytes##a                                                       \
    {                                                                                              \
        T x, y, z, w;                                                                              \
    };                                                                                             \
    GX_FUNCTION(name##4_##bytes##a make_##name##4_##bytes##a(T x, T y, T z, T w), {x, y, z, w})
#define GX_ALIGNED_VECTORS(name, T) GX_ALIGNED_VECTOR(name, T, 16) GX_ALIGNED_VECTOR(name, T, 32)

GX_ALIGNED_VECTORS(long, long)
GX_ALIGNED_VECTORS(ulong, unsigned long)
GX_ALIGNED_VECTORS(longlong, long long)
GX_ALIGNED_VECTORS(ulonglong, unsigned long long)
GX_ALIGNED_VECTORS(double, double)
