// Barriers, warp operations, atomics and fences.

GX_INLINE int gx_lane()
{
    return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % gx_lanes;
}

// A barrier is identified by its line, which a default argument takes from the caller.
GX_INTRINSIC void __syncthreads(int line = __builtin_LINE())
{
    gx_wait_at_barrier(line);
}

GX_INTRINSIC int __syncthreads_count(int predicate, int line = __builtin_LINE())
{
    return gx_wait(GX_WAIT_BARRIER, line, predicate != 0)->votes;
}

GX_INTRINSIC int __syncthreads_or(int predicate, int line = __builtin_LINE())
{
    return __syncthreads_count(predicate, line) > 0;
}

GX_INTRINSIC int __syncthreads_and(int predicate, int line = __builtin_LINE())
{
    return __syncthreads_count(!predicate, line) == 0;
}

GX_INTRINSIC void __syncwarp(unsigned mask = ~0U)
{
    gx_wait(GX_WAIT_WARP_BARRIER, mask, 0);
}

inline __attribute__((noinline)) unsigned gx_active_lanes()
{
    return gx_wait(GX_WAIT_ACTIVE, 0, (size_t)__builtin_return_address(0))->lanes;
}

GX_INTRINSIC unsigned __activemask()
{
    return gx_active_lanes();
}

// Marks a value that CUDA leaves undefined. The tracer tries other values in its place.
#ifdef GX_TRACED
extern "C" void gx_note_absent_lane(void *value, size_t bytes);
template <class T> GX_INLINE T gx_undefined(T value)
{
    gx_note_absent_lane(&value, sizeof value);
    return value;
}
#else
#define gx_undefined(value) (value)
#endif

// A lane that reads from outside its group, or from a lane that takes no part, keeps its own value.
template <class Value>
GX_INLINE auto gx_shuffle(unsigned mask, Value given, int source, bool in_group)
{
    static_assert(!__is_class(Value) && !__is_union(Value),
                  "a shuffle moves one number; shuffle each member by itself");
    typedef decltype(given * 1) T;
    T value = given;
    const GxWaitResult *all = gx_wait(GX_WAIT_WARP, mask, gx_bits<unsigned long long>(value));
    if (in_group && !(all->lanes >> source & 1))
        return gx_undefined(value);
    return in_group ? gx_bits<T>(all->values[source]) : value;
}

template <class T>
GX_INTRINSIC auto __shfl_sync(unsigned mask, T value, int lane, int width = gx_lanes)
{
    return gx_shuffle(mask, value, (gx_lane() & -width) | (lane & (width - 1)), true);
}

template <class T>
GX_INTRINSIC auto __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = gx_lanes)
{
    int lane = gx_lane(), source = lane - int(delta % gx_lanes);
    return gx_shuffle(mask, value, source, source >= (lane & -width));
}

template <class T>
GX_INTRINSIC auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = gx_lanes)
{
    int lane = gx_lane(), source = lane + int(delta % gx_lanes);
    return gx_shuffle(mask, value, source, source < (lane & -width) + width);
}

template <class T>
GX_INTRINSIC auto __shfl_xor_sync(unsigned mask, T value, int bits, int width = gx_lanes)
{
    int lane = gx_lane(), source = lane ^ (bits & (gx_lanes - 1));
    return gx_shuffle(mask, value, source, source < (lane & -width) + width);
}

// Returns two masks: the lanes whose value is `wanted`, and all the lanes that took part.
GX_INLINE uint2 gx_lanes_with(unsigned mask, unsigned long long value, unsigned long long wanted)
{
    const GxWaitResult *all = gx_wait(GX_WAIT_WARP, mask, value);
    unsigned lanes = 0;
    for (int lane = 0; lane < gx_lanes; lane++)
        lanes |= unsigned(all->values[lane] == wanted) << lane;
    return {lanes & all->lanes, all->lanes};
}

GX_INTRINSIC unsigned __ballot_sync(unsigned mask, int predicate)
{
    return gx_lanes_with(mask, predicate != 0, 1).x;
}

GX_INTRINSIC int __any_sync(unsigned mask, int predicate)
{
    return __ballot_sync(mask, predicate) != 0;
}

GX_INTRINSIC int __all_sync(unsigned mask, int predicate)
{
    return __ballot_sync(mask, !predicate) == 0;
}

template <class T> GX_INTRINSIC unsigned __match_any_sync(unsigned mask, T value)
{
    return gx_lanes_with(mask, gx_bits<unsigned long long>(value),
                         gx_bits<unsigned long long>(value))
        .x;
}

template <class T> GX_INTRINSIC unsigned __match_all_sync(unsigned mask, T value, int *all_alike)
{
    auto bits = gx_bits<unsigned long long>(value);
    uint2 lanes = gx_lanes_with(mask, bits, bits);
    *all_alike = lanes.x == lanes.y;
    return *all_alike ? mask : 0;
}

GX_INLINE void __threadfence()
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

GX_INLINE void __threadfence_system()
{
    __threadfence();
}

GX_INLINE void __threadfence_block()
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

#if defined(GX_TRACED) || defined(GX_COUNTED)
// An atomic that changes nothing may come from a thread that spins on a lock, so the thread then
// yields to let the holder run.
template <class T, class Update> GX_INTRINSIC T gx_update(T *address, Update update)
{
    T old, updated;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    do
        updated = update(old);
    while (!__atomic_compare_exchange(address, &old, &updated, true, __ATOMIC_SEQ_CST,
                                      __ATOMIC_RELAXED));

    if (old == updated && gx_block && gx_block->wait) {
        uint3 thread = threadIdx;
        gx_block->wait(gx_block, GX_WAIT_NONE, 0, 0);
        GX_RESTORE_THREAD(thread);
    }
    return old;
}
#else
// A block's threads share one core, so only other memory needs the host's atomics.
GX_INLINE bool gx_is_shared(const volatile void *address)
{
    return gx_block && size_t(address) - gx_block->shared_start < gx_block->shared_bytes;
}

// An atomic that changes nothing may come from a thread that spins on a lock or a flag. So now and
// then such a thread yields, to let the one that it waits for run.
GX_ONE_COPY thread_local unsigned gx_idle_atomics;
GX_INLINE void gx_note_idle_atomic()
{
    if (__builtin_expect(++gx_idle_atomics % 64 == 0, false))
        gx_yield();
}

template <class T, class Update> GX_INLINE T gx_update(T *address, Update update)
{
    T old, updated;
    bool is_shared = gx_is_shared(address), is_idle;
    __atomic_load(address, &old, __ATOMIC_ACQUIRE);
    do {
        updated = update(old);
        is_idle = gx_bits<unsigned long long>(old) == gx_bits<unsigned long long>(updated);
        if (is_shared)
            *address = updated;
    } while (!is_shared && !is_idle &&
             !__atomic_compare_exchange(address, &old, &updated, true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_ACQUIRE));
    if (is_idle)
        gx_note_idle_atomic();
    return old;
}
#endif

extern "C" void gx_note_atomic(const void *address, int traits, int line, int operand);

// `traits` has GxAtomicTrait flags, and `line` is that of the call in the source.
template <class T, class Update>
GX_INLINE T gx_atomic(T *address, T operand, int traits, int line, Update update)
{
#ifdef GX_COUNTED
    constexpr bool is_float = gx_is_among<T, float, double>;
    gx_note_atomic(address, traits | sizeof(T) | GX_ATOMIC_FLOAT * is_float, line,
                   is_float ? 0 : int(operand));
#endif
    return gx_update(address, update);
}

#ifdef GX_TRACED
extern "C" void gx_note_speculative_read(const void *address);
extern "C" void gx_note_exchange();
#else
#define gx_note_speculative_read(address) void()
#define gx_note_exchange() void()
#endif

// Allows only the types for which CUDA has the function.
#define GX_ATOMIC_TYPES(name, ...)                                                                 \
    static_assert(gx_is_among<T, __VA_ARGS__>, #name " takes a pointer to one of: " #__VA_ARGS__)

#define GX_ATOMIC(name, result, note, traits, ...)                                                 \
    template <class T>                                                                             \
    GX_INLINE T name(T *address, typename gx_same<T>::type value, int line = __builtin_LINE())     \
    {                                                                                              \
        GX_ATOMIC_TYPES(name, __VA_ARGS__);                                                        \
        note;                                                                                      \
        return gx_atomic(address, value, traits, line, [=](T old) -> T { return result; });        \
    }

#ifdef __SANITIZE_THREAD__
GX_ATOMIC(atomicAdd, old + value, void(), GX_ATOMIC_COMBINES, int, unsigned, unsigned long long,
          float, double)
#else
// The host adds integers in one instruction, which never has to be tried again.
template <class T> GX_INLINE T atomicAdd(T *address, typename gx_same<T>::type value, int = 0)
{
    GX_ATOMIC_TYPES(atomicAdd, int, unsigned, unsigned long long, float, double);
    if constexpr (gx_is_among<T, int, unsigned, unsigned long long>)
        if (value != 0 && !gx_is_shared(address))
            return __atomic_fetch_add(address, value, __ATOMIC_SEQ_CST);
    return gx_update(address, [=](T old) -> T { return old + value; });
}
#endif
GX_ATOMIC(atomicSub, old - value, void(), GX_ATOMIC_COMBINES, int, unsigned)
GX_ATOMIC(atomicExch, value, gx_note_exchange(), 0, int, unsigned, unsigned long long, float)
GX_ATOMIC(atomicMin, value < old ? value : old, gx_note_speculative_read(address),
          GX_ATOMIC_COMBINES, int, unsigned, long long, unsigned long long)
GX_ATOMIC(atomicMax, value > old ? value : old, gx_note_speculative_read(address),
          GX_ATOMIC_COMBINES, int, unsigned, long long, unsigned long long)
GX_ATOMIC(atomicAnd, (old & value), void(), GX_ATOMIC_COMBINES, int, unsigned, long long,
          unsigned long long)
GX_ATOMIC(atomicOr, old | value, void(), GX_ATOMIC_COMBINES, int, unsigned, long long,
          unsigned long long)
GX_ATOMIC(atomicXor, old ^ value, void(), GX_ATOMIC_COMBINES, int, unsigned, long long,
          unsigned long long)
GX_ATOMIC(atomicInc, old >= value ? 0 : old + 1, void(), 0, unsigned)
GX_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1, void(), 0, unsigned)

template <class T>
GX_INLINE T atomicCAS(T *address, typename gx_same<T>::type expected,
                      typename gx_same<T>::type value, int line = __builtin_LINE())
{
    GX_ATOMIC_TYPES(atomicCAS, int, unsigned, unsigned long long, unsigned short);
    gx_note_speculative_read(address);
    return gx_atomic(address, value, 0, line, [=](T old) { return old == expected ? value : old; });
}
