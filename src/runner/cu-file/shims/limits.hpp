// std::numeric_limits, as far as kernels ask it.
namespace std
{
// For integers. The smallest value is ~most, for signed and unsigned types alike.
template <class T> struct numeric_limits {
    static constexpr bool is_signed = T(-1) < T(0);
    __device__ static constexpr T max()
    {
        return T(~0ULL >> (64 - 8 * sizeof(T) + is_signed));
    }
    __device__ static constexpr T min()
    {
        return T(~max());
    }
    __device__ static constexpr T lowest()
    {
        return min();
    }
};

#define GX_REAL_LIMITS(T, least, step, most)                                                       \
    template <> struct numeric_limits<T> {                                                         \
        static constexpr bool is_signed = true;                                                    \
        __device__ static constexpr T max()                                                        \
        {                                                                                          \
            return most;                                                                           \
        }                                                                                          \
        __device__ static constexpr T min()                                                        \
        {                                                                                          \
            return least;                                                                          \
        }                                                                                          \
        __device__ static constexpr T lowest()                                                     \
        {                                                                                          \
            return -most;                                                                          \
        }                                                                                          \
        __device__ static constexpr T epsilon()                                                    \
        {                                                                                          \
            return step;                                                                           \
        }                                                                                          \
        __device__ static T infinity()                                                             \
        {                                                                                          \
            return __int_as_float(0x7f800000);                                                     \
        }                                                                                          \
        __device__ static T quiet_NaN()                                                            \
        {                                                                                          \
            return __int_as_float(0x7fffffff);                                                     \
        }                                                                                          \
    };
GX_REAL_LIMITS(float, 0x1p-126F, 0x1p-23F, 0x1.fffffep127F)
GX_REAL_LIMITS(double, 0x1p-1022, 0x1p-52, 0x1.fffffffffffffp1023)
} // namespace std
