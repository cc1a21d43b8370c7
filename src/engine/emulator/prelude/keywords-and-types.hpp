// CUDA C's keywords, built-in variables and vector types, for g++.
//
// The prelude's files are joined in the order that prelude-builder.c lists, and include nothing:
// <math.h> alone would make every compilation five times slower. Only a whole program, for which
// GX_PROGRAM is defined, has the C library's headers before them.

#define __CUDACC__ 1
#define __GPU_EXPLORER_EMULATOR__ 1

// With `inline`, only a kernel that is launched gets compiled, straight into the loop over its
// threads.
#define __global__ inline
#define __host__
#define __managed__
#define __grid_constant__
#define __constant__ __attribute__((visibility("default"), used))
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

// ThreadSanitizer's instrumentation misses a struct that a call takes or returns, so traced code
// has as few calls as possible. GX_TRACED is 2 where device functions are forced inline.
#if GX_TRACED == 2
#define __device__ __attribute__((always_inline))
#define __noinline__
#elif defined(GX_COUNTED)
#define __device__
#define __noinline__
#else
#define __device__
#define __noinline__ __attribute__((noinline))
#endif

// A host thread runs one block at a time, so its thread-local storage serves as shared memory.
// Traced code has one host thread, and its shared arrays lie far apart, so that an overrun of one
// does not land in the next.
#ifdef GX_TRACED
#define __shared__ __attribute__((aligned(1 << 17))) thread_local
#define GX_PER_BLOCK
#elif defined(GX_COUNTED)
#define __shared__ __attribute__((aligned(16))) thread_local
#define GX_PER_BLOCK
#else
#define __shared__ thread_local
#define GX_PER_BLOCK thread_local
#endif

#define GX_INLINE static inline __attribute__((always_inline))
// Marks a function that is one instruction on a GPU, or a few. The counter needs to see its call.
#ifdef GX_COUNTED
#define GX_INTRINSIC static __attribute__((noinline, noclone, no_sanitize("thread")))
#else
#define GX_INTRINSIC GX_INLINE
#endif
// The same for one with branches or accesses that a GPU does not have, which the tracer must not
// see either. It cannot be a template, since g++ ignores the section of one.
#ifdef GX_TRACED
#define GX_HARDWARE                                                                                \
    static inline __attribute__((noinline, no_sanitize("thread"), section(".text.gx_hooks")))
#else
#define GX_HARDWARE GX_INTRINSIC
#endif
#define GX_EXPORT extern "C" __attribute__((visibility("default")))

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;

// The source files of a program share one copy of each built-in variable.
#ifdef GX_PROGRAM
#define GX_ONE_COPY inline
#else
#define GX_ONE_COPY static
extern "C" int printf(const char *format, ...);
extern "C" void *memcpy(void *to, const void *from, size_t bytes);
extern "C" void *memset(void *to, int byte, size_t bytes);
#endif

// As in CUDA, warpSize is not a constant expression. The optimiser sees that it never changes.
constexpr int gx_lanes = 32;
[[maybe_unused]] static int warpSize = gx_lanes;

#if defined(__SANITIZE_THREAD__) && !defined(GX_COUNTED)
// The hooks for volatile accesses use these variables, but calls to the hooks are added only after
// optimisation. So the variables must be kept.
#define GX_KEPT __attribute__((used))
#else
#define GX_KEPT
#endif

#ifdef GX_COUNTED
// These are constants, as they are on a GPU. The counter sets them before it resumes a thread.
extern "C" {
#pragma GCC visibility push(hidden)
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern GxBlockState *const gx_block;
#pragma GCC visibility pop
}
#define GX_RESTORE_THREAD(index) (void)(index)
#else
#define GX_RESTORE_THREAD(index) (threadIdx = (index))
GX_KEPT GX_ONE_COPY GX_PER_BLOCK uint3 threadIdx;
GX_ONE_COPY GX_PER_BLOCK uint3 blockIdx;
GX_ONE_COPY GX_PER_BLOCK dim3 blockDim, gridDim;
GX_KEPT GX_ONE_COPY GX_PER_BLOCK GxBlockState *gx_block;
#endif

// The linker points every `extern __shared__` array here.
extern "C" {
#ifdef GX_TRACED
__shared__ char gx_shared_start[1];
#elif defined(GX_COUNTED)
__attribute__((visibility("default")))
#elif defined(GX_PROGRAM)
__attribute__((weak, externally_visible))
#endif
__align__(128) __shared__ char gx_dynamic_shared[GX_DYNAMIC_SHARED_BYTES];
}

// Reinterprets the low bytes of a value as another type.
template <class To, class From> GX_INLINE To gx_bits(From from)
{
    To to{};
    __builtin_memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return to;
}

// Keeps a parameter out of template deduction, so that atomicAdd(floats, 1) converts as in CUDA.
template <class T> struct gx_same {
    typedef T type;
};

template <class T, class... Types> constexpr bool gx_is_among = (__is_same(T, Types) || ...);

template <class T> GX_INLINE T __ldg(const T *address)
{
    return *address;
}

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;

GX_INLINE void __trap()
{
    __builtin_trap();
}
