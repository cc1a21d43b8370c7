// What only users' code needs. The built-in kernels compile sooner without it.

#define NULL __null

extern "C" {
void *malloc(size_t bytes) noexcept;
void free(void *memory) noexcept;
int clock_gettime(int clock, long *seconds_and_nanoseconds) noexcept;
long long llrint(double) noexcept;
long long llrintf(float) noexcept;
long long llround(double) noexcept;
long long llroundf(float) noexcept;
double scalbn(double, int) noexcept;
float scalbnf(float, int) noexcept;
double nan(const char *) noexcept;
float nanf(const char *) noexcept;
__attribute__((visibility("default"))) GX_PER_BLOCK const char *gx_failed_assertion;
}

inline void *operator new(size_t bytes)
{
    return malloc(bytes);
}
inline void *operator new[](size_t bytes)
{
    return malloc(bytes);
}
inline void operator delete(void *memory) noexcept
{
    free(memory);
}
inline void operator delete[](void *memory) noexcept
{
    free(memory);
}
inline void operator delete(void *memory, size_t) noexcept
{
    free(memory);
}
inline void operator delete[](void *memory, size_t) noexcept
{
    free(memory);
}

// g++ calls this in place of an integer division by zero, which does not trap on Arm.
extern "C" int gx_raise(int signal) noexcept __asm__("raise");
extern "C" __attribute__((used)) void __ubsan_handle_divrem_overflow_abort(void *, void *, void *)
{
    gx_raise(8); // SIGFPE
    __builtin_trap();
}

GX_INLINE void gx_fail_assertion(const char *text, const char *file, int line)
{
    printf("%s:%d: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file, line,
           blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z, text);
    __atomic_store_n(&gx_failed_assertion, text, __ATOMIC_SEQ_CST);
    __builtin_trap();
}

#define assert(...) ((__VA_ARGS__) ? void() : gx_fail_assertion(#__VA_ARGS__, __FILE__, __LINE__))

// The front end puts this at the end of a kernel's body.
#define GX_RAN_TO_END gx_block->ran_to_end = 1;

#define GX_VARIABLE(name, ...)                                                                     \
    extern "C" {                                                                                   \
    __attribute__((visibility("default")))                                                         \
    GxVariable gx_variable_##name = {(void *)&__VA_ARGS__, sizeof(__VA_ARGS__)};                   \
    }

// What g++ calls in place of its atomics, where it announces accesses.
#define GX_ATOMIC_HOOKS(bits, T)                                                                   \
    GX_HOOK T __tsan_atomic##bits##_load(const volatile void *at, int)                             \
    {                                                                                              \
        GX_BEFORE_ATOMIC(at, sizeof(T));                                                           \
        return __atomic_load_n((const T *)at, __ATOMIC_SEQ_CST);                                   \
    }                                                                                              \
    GX_HOOK void __tsan_atomic##bits##_store(volatile void *at, T value, int)                      \
    {                                                                                              \
        __atomic_store_n((T *)at, value, __ATOMIC_SEQ_CST);                                        \
    }                                                                                              \
    GX_HOOK bool __tsan_atomic##bits##_compare_exchange_weak(volatile void *at, void *old,         \
                                                             T value, int, int)                    \
    {                                                                                              \
        return __atomic_compare_exchange_n((T *)at, (T *)old, value, true, __ATOMIC_SEQ_CST,       \
                                           __ATOMIC_RELAXED);                                      \
    }

// Old code relies on a warp's lanes taking each volatile access together. g++ is asked to announce
// every access, as if to ThreadSanitizer, and at a volatile one the other lanes get their turn.
#if defined(__SANITIZE_THREAD__) && !defined(GX_TRACED)
#define GX_HOOK extern "C" __attribute__((no_sanitize("thread"), used))
#define GX_HOOKS(bytes)                                                                            \
    GX_HOOK void __tsan_read##bytes(void *)                                                        \
    {                                                                                              \
    }                                                                                              \
    GX_HOOK void __tsan_write##bytes(void *)                                                       \
    {                                                                                              \
    }                                                                                              \
    GX_HOOK void __tsan_volatile_read##bytes(void *)                                               \
    {                                                                                              \
        gx_wait(GX_WAIT_NONE, 0, 0);                                                               \
    }                                                                                              \
    GX_HOOK void __tsan_volatile_write##bytes(void *)                                              \
    {                                                                                              \
        gx_wait(GX_WAIT_NONE, 0, 0);                                                               \
    }
GX_FOR_EACH(GX_HOOKS, 1, 2, 4, 8)
GX_HOOKS(16)
GX_HOOK void __tsan_init()
{
}
GX_HOOK void __tsan_read_range(void *, long)
{
}
GX_HOOK void __tsan_write_range(void *, long)
{
}
GX_HOOK void __tsan_vptr_update(void *, void *)
{
}
GX_HOOK void __tsan_atomic_signal_fence(int)
{
}
GX_HOOK void __tsan_atomic_thread_fence(int)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
#define GX_BEFORE_ATOMIC(at, bytes)
GX_ATOMIC_HOOKS(16, unsigned short)
GX_ATOMIC_HOOKS(32, unsigned)
GX_ATOMIC_HOOKS(64, unsigned long)
#endif

// Nanoseconds stand in for cycles.
typedef long clock_t;
inline long long clock64()
{
    long now[2];
    clock_gettime(1, now);
    return now[0] * 1000000000 + now[1];
}
inline clock_t gx_clock()
{
    return clock64();
}
#define clock() gx_clock()

inline void __nanosleep(unsigned)
{
    gx_wait(GX_WAIT_NONE, 0, 0);
}

#define GX_SCOPED(name)                                                                            \
    template <class T, class... Values> GX_INLINE T name##_block(T *address, Values... values)     \
    {                                                                                              \
        return name(address, values...);                                                           \
    }                                                                                              \
    template <class T, class... Values> GX_INLINE T name##_system(T *address, Values... values)    \
    {                                                                                              \
        return name(address, values...);                                                           \
    }
GX_FOR_EACH(GX_SCOPED, atomicAdd, atomicSub, atomicExch, atomicCAS)
GX_FOR_EACH(GX_SCOPED, atomicMin, atomicMax, atomicInc, atomicDec)

#define GX_CACHE_HINT(name) template <class T> GX_FUNCTION(T name(const T *address), *address)
GX_FOR_EACH(GX_CACHE_HINT, __ldca, __ldcg, __ldcs, __ldcv)

#define GX_REDUCE(name, combined)                                                                  \
    template <class T> GX_INLINE T __reduce_##name##_sync(unsigned mask, T value)                  \
    {                                                                                              \
        const GxExchange *all = gx_wait(GX_WAIT_WARP, mask, gx_bits<unsigned long long>(value));   \
        T total = gx_bits<T>(all->values[__builtin_ctz(all->lanes)]);                              \
        for (unsigned rest = all->lanes; rest &= rest - 1;) {                                      \
            T next = gx_bits<T>(all->values[__builtin_ctz(rest)]);                                 \
            total = combined;                                                                      \
        }                                                                                          \
        return total;                                                                              \
    }
GX_REDUCE(add, total + next)
GX_REDUCE(min, min(total, next))
GX_REDUCE(max, max(total, next))
GX_REDUCE(and, (total & next))
GX_REDUCE(or, total | next)
GX_REDUCE(xor, total ^ next)

// These never become part of a fused multiply-add.
template <class T> GX_INLINE T gx_rounded(T x)
{
    __asm__("" : "+g"(x));
    return x;
}
#define GX_ROUNDED(name, sign)                                                                     \
    GX_FUNCTION(float __f##name##_rn(float x, float y),                                            \
                gx_rounded(gx_rounded(x) sign gx_rounded(y)))                                      \
    GX_FUNCTION(double __d##name##_rn(double x, double y),                                         \
                gx_rounded(gx_rounded(x) sign gx_rounded(y)))
GX_ROUNDED(add, +)
GX_ROUNDED(sub, -)
GX_ROUNDED(mul, *)
GX_ROUNDED(div, /)

// As on the GPU, a conversion stops at the ends of its range, and takes a NaN for 0.
template <class T> GX_INLINE T gx_saturate(double x)
{
    const T most = T(-1) > 0 ? T(-1) : T(~0ULL >> (65 - 8 * sizeof(T))), least = ~most;
    return x != x ? 0 : x <= double(least) ? least : x >= double(most) ? most : T(x);
}
#define GX_CONVERSIONS(From, name, T)                                                              \
    GX_FUNCTION(T __##From##2##name##_rn(From x),                                                  \
                gx_saturate<T>(isinf(x) ? x : x - remainder(double(x), 1.0)))                      \
    GX_FUNCTION(T __##From##2##name##_rz(From x), gx_saturate<T>(x))                               \
    GX_FUNCTION(T __##From##2##name##_rd(From x), gx_saturate<T>(floor(x)))                        \
    GX_FUNCTION(T __##From##2##name##_ru(From x), gx_saturate<T>(ceil(x)))                         \
    GX_FUNCTION(From __##name##2##From##_rn(T x), From(x))
GX_CONVERSIONS(float, int, int)
GX_CONVERSIONS(float, uint, unsigned)
GX_CONVERSIONS(float, ll, long long)
GX_CONVERSIONS(double, int, int)
GX_CONVERSIONS(double, ll, long long)

GX_FUNCTION(float __double2float_rn(double x), float(x))
GX_FUNCTION(int __double2hiint(double x), int(gx_bits<long long>(x) >> 32))
GX_FUNCTION(int __double2loint(double x), gx_bits<int>(x))
GX_FUNCTION(double __hiloint2double(int high, int low), gx_bits<double>(int2{low, high}))

GX_FUNCTION(double __fma_rn(double x, double y, double z), fma(x, y, z))
GX_FUNCTION(double __dsqrt_rn(double x), sqrt(x))
GX_FUNCTION(float __frsqrt_rn(float x), rsqrtf(x))
GX_FUNCTION(float fdividef(float x, float y), x / y)
GX_FUNCTION(float rhypotf(float x, float y), 1 / hypotf(x, y))
GX_FUNCTION(float norm3df(float x, float y, float z),
            float(sqrt(1.0 * x * x + 1.0 * y * y + 1.0 * z * z)))
GX_FUNCTION(float rnorm3df(float x, float y, float z), 1 / norm3df(x, y, z))
GX_FUNCTION(long labs(long x), abs(x))
GX_FUNCTION(long long llabs(long long x), abs(x))
GX_FUNCTION(unsigned umin(unsigned x, unsigned y), min(x, y))
GX_FUNCTION(unsigned umax(unsigned x, unsigned y), max(x, y))

GX_FUNCTION(int __mul24(int x, int y), (x << 8 >> 8) * (y << 8 >> 8))
GX_FUNCTION(unsigned __umul24(unsigned x, unsigned y), (x & 0xffffff) * (y & 0xffffff))
GX_FUNCTION(long long __mul64hi(long long x, long long y), (long long)(__int128(x) * y >> 64))
GX_FUNCTION(unsigned long long __umul64hi(unsigned long long x, unsigned long long y),
            (unsigned long long)(__uint128_t(x) * y >> 64))
GX_FUNCTION(int __hadd(int x, int y), int((long(x) + y) >> 1))
GX_FUNCTION(int __rhadd(int x, int y), int((long(x) + y + 1) >> 1))
GX_FUNCTION(unsigned __sad(int x, int y, unsigned z), unsigned(abs(long(x) - y)) + z)
GX_FUNCTION(unsigned __usad(unsigned x, unsigned y, unsigned z), unsigned(abs(long(x) - y)) + z)
GX_FUNCTION(unsigned long long __brevll(unsigned long long x),
            gx_bits<unsigned long long>(uint2{__brev(unsigned(x >> 32)), __brev(unsigned(x))}))
GX_FUNCTION(unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift),
            unsigned(gx_bits<size_t>(uint2{low, high}) << (shift & 31) >> 32))
GX_FUNCTION(unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift),
            unsigned(gx_bits<size_t>(uint2{low, high}) >> (shift & 31)))

GX_INLINE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector)
{
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= (gx_bits<size_t>(uint2{x, y}) >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
    return result;
}
