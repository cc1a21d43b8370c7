// Copies from global to shared memory, begun now and awaited later.
//
// From Ampere on, the copy runs by itself and passes no register.
// Older cards make it at once, and another block hides the wait.

// N neighbours, which the compiler moves in as few accesses as it can.
template <int N>
struct __align__(N * sizeof(real) < 16 ? N * sizeof(real) : 16) Run
{
    real v[N];
};

// Asks L2 to fetch the whole 128-byte line. CUDA 11.4 added this hint.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1104
#define L2_PREFETCH ".L2::128B"
#else
#define L2_PREFETCH ""
#endif

// N elements, or N zeros if they do not exist.
template <int N>
__device__ __forceinline__ void begin_copy(real *to, const real *from,
                                           bool exists)
{
#if __CUDA_ARCH__ >= 800
    constexpr int BYTES = N * sizeof(real);
    unsigned address = __cvta_generic_to_shared(to);
    int bytes_read = exists ? BYTES : 0;
    if constexpr (BYTES == 16) // which may go past the L1 cache
        asm volatile("cp.async.cg.shared.global" L2_PREFETCH
                     " [%0], [%1], 16, %2;" ::"r"(address),
                     "l"(from), "r"(bytes_read));
    else
        asm volatile("cp.async.ca.shared.global" L2_PREFETCH
                     " [%0], [%1], %2, %3;" ::"r"(address),
                     "l"(from), "n"(BYTES), "r"(bytes_read));
#else
    *(Run<N> *)to = exists ? *(const Run<N> *)from : Run<N>{};
#endif
}

// Returns once the copies of the whole block have arrived.
__device__ __forceinline__ void await_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;");
#endif
    __syncthreads();
}
