// The part of the prelude that only user code needs: the heap, assertions, the clock and some rarer
// names. The built-in kernels compile sooner without it.

// A whole program has the C library, and the loader takes over what differs in a kernel.
#ifndef GX_PROGRAM
#define NULL __null

extern "C" {
void *malloc(size_t bytes) noexcept;
void free(void *memory) noexcept;
int clock_gettime(int clock, long *seconds_and_nanoseconds) noexcept;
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

// The counter leaves out most of a launch's work, so an assertion may fail that would hold.
#ifdef GX_COUNTED
#define assert(...) void(sizeof(!(__VA_ARGS__)))
#else
#define assert(...) ((__VA_ARGS__) ? void() : gx_fail_assertion(#__VA_ARGS__, __FILE__, __LINE__))
#endif
#endif

// The runner applies this to the arguments of `__launch_bounds__`.
constexpr int gx_max_threads(int threads, int blocks = 0, int blocks_in_cluster = 0)
{
    return threads;
}

// Exports a variable's address and size. It is put after the source, once for each variable.
#define GX_VARIABLE(name, ...)                                                                     \
    extern "C" {                                                                                   \
    __attribute__((visibility("default")))                                                         \
    GxVariable gx_variable_##name = {(void *)&__VA_ARGS__, sizeof(__VA_ARGS__)};                   \
    }

// With -fsanitize=thread, g++ calls these in place of its atomic built-ins.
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

// Old CUDA code relies on a warp's lanes making each volatile access together. So it is compiled
// with ThreadSanitizer's instrumentation, which calls these hooks before every access. At a
// volatile access, the other lanes get their turn.
#if defined(__SANITIZE_THREAD__) && !defined(GX_TRACED) && !defined(GX_COUNTED)
#define GX_HOOK extern "C" __attribute__((no_sanitize("thread"), used))
static __attribute__((no_sanitize("thread"), noinline)) void gx_take_turns()
{
    gx_wait(GX_WAIT_NONE, 0, 0);
}
#define GX_HOOKS(bytes)                                                                            \
    GX_HOOK void __tsan_read##bytes(void *)                                                        \
    {                                                                                              \
    }                                                                                              \
    GX_HOOK void __tsan_write##bytes(void *)                                                       \
    {                                                                                              \
    }                                                                                              \
    GX_HOOK void __tsan_volatile_read##bytes(void *)                                               \
    {                                                                                              \
        gx_take_turns();                                                                           \
    }                                                                                              \
    GX_HOOK void __tsan_volatile_write##bytes(void *)                                              \
    {                                                                                              \
        gx_take_turns();                                                                           \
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

#ifdef GX_PROGRAM
extern "C" long long gx_cuda_clock();
GX_FUNCTION(long long clock64(), gx_cuda_clock())
#else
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
GX_FUNCTION(long labs(long x), abs(x))
GX_FUNCTION(long long llabs(long long x), abs(x))
#endif

inline void __nanosleep(unsigned)
{
    gx_wait(GX_WAIT_NONE, 0, 0);
}

// Hints that change no value.
#define __builtin_assume(...) void(sizeof(__VA_ARGS__))
#define __assume __builtin_assume
#define __inline_hint__
#define __maxnreg__(count)

GX_FUNCTION(float fdividef(float x, float y), x / y)
GX_FUNCTION(double fdivide(double x, double y), x / y)

#define GX_MIN_AND_MAX(prefix, T)                                                                  \
    GX_FUNCTION(T prefix##min(T x, T y), min(x, y))                                                \
    GX_FUNCTION(T prefix##max(T x, T y), max(x, y))
GX_MIN_AND_MAX(u, unsigned)
GX_MIN_AND_MAX(ll, long long)
GX_MIN_AND_MAX(ull, unsigned long long)
