// The hooks of traced code. g++ instruments every access and call for ThreadSanitizer, every branch
// for a fuzzer, and every index outside its array for UBSan. These functions replace those three
// run-time libraries, and pass each event on to the tracer.

extern "C" {
__attribute__((visibility("default"))) GxTraceHooks gx_hooks = {&threadIdx.x};
}

// The linker puts this last, so that an overrun of the last shared array lands in it.
__asm__(".hidden gx_shared_end\n.tls_common gx_shared_end, 131072, 16");

// traced-assembly.c removes the calls for branch coverage from this section.
#define GX_UNTRACED __attribute__((no_sanitize("thread"), section(".text.gx_hooks")))
#define GX_HOOK extern "C" GX_UNTRACED __attribute__((used))
#define GX_NOTIFY(event, at, bytes)                                                                \
    if (gx_hooks.notify)                                                                           \
    gx_hooks.notify(__builtin_return_address(0), event, (const void *)(at), bytes)

GX_EXPORT GX_UNTRACED void *gx_locate_shared()
{
    return gx_dynamic_shared;
}

// Defines a hook that only reports an event.
#define GX_EVENT_HOOK(declaration, event, at, bytes)                                               \
    GX_HOOK void declaration                                                                       \
    {                                                                                              \
        GX_NOTIFY(event, at, bytes);                                                               \
    }
#define GX_ACCESS_HOOKS(bytes)                                                                     \
    GX_EVENT_HOOK(__tsan_read##bytes(void *at), GX_EVENT_LOAD, at, bytes)                          \
    GX_EVENT_HOOK(__tsan_write##bytes(void *at), GX_EVENT_STORE, at, bytes)                        \
    GX_EVENT_HOOK(__tsan_volatile_read##bytes(void *at), GX_EVENT_VOLATILE_LOAD, at, bytes)        \
    GX_EVENT_HOOK(__tsan_volatile_write##bytes(void *at), GX_EVENT_VOLATILE_STORE, at, bytes)
GX_FOR_EACH(GX_ACCESS_HOOKS, 1, 2, 4, 8)
GX_ACCESS_HOOKS(16)

GX_EVENT_HOOK(__tsan_read_range(void *at, size_t bytes), GX_EVENT_STRUCT_LOAD, at, bytes)
GX_EVENT_HOOK(__tsan_write_range(void *at, size_t bytes), GX_EVENT_STRUCT_STORE, at, bytes)
GX_EVENT_HOOK(__sanitizer_cov_trace_pc(), GX_EVENT_BRANCH, 0, 0)
GX_EVENT_HOOK(__tsan_func_exit(), GX_EVENT_RETURN, 0, 0)
GX_EVENT_HOOK(__tsan_atomic_signal_fence(int), GX_EVENT_BLOCK_FENCE, 0, 0)
GX_EVENT_HOOK(__tsan_atomic_thread_fence(int), GX_EVENT_FENCE, 0, 0)
GX_EVENT_HOOK(gx_note_speculative_read(const void *at), GX_EVENT_SPECULATIVE_READ, at, 0)
GX_EVENT_HOOK(gx_note_exchange(), GX_EVENT_EXCHANGE, 0, 0)
GX_EVENT_HOOK(gx_note_absent_lane(void *value, size_t bytes), GX_EVENT_ABSENT_LANE, value, bytes)

GX_HOOK void __tsan_func_entry(void *call)
{
    GxFrameRegisters callers = {*(void **)__builtin_frame_address(0), __builtin_dwarf_cfa()};
    GX_NOTIFY(GX_EVENT_CALL, call, (size_t)&callers);
}

// As g++ lays them out for UBSan. An integer type's `info` is twice the logarithm of its bits, plus
// 1 if it has a sign.
struct gx_checked_type {
    unsigned short kind, info;
    char name[1];
};
struct gx_checked_index {
    const char *file;
    unsigned line, column;
    const gx_checked_type *array, *index;
};
GX_HOOK void __ubsan_handle_out_of_bounds(void *data, void *value)
{
    const gx_checked_index *check = (const gx_checked_index *)data;
    int spare_bits = 64 - (1 << check->index->info / 2);
    long index = check->index->info % 2 ? long(value) << spare_bits >> spare_bits : long(value);
    if (spare_bits >= 0)
        GX_NOTIFY(GX_EVENT_BAD_INDEX, check->array->name, index);
}

GX_HOOK void __tsan_init()
{
}
GX_HOOK void __tsan_vptr_update(void *, void *)
{
}

// Each of CUDA's atomics begins with a load: see gx_update().
#define GX_BEFORE_ATOMIC(at, bytes) GX_NOTIFY(GX_EVENT_ATOMIC, at, bytes)
GX_ATOMIC_HOOKS(16, unsigned short)
GX_ATOMIC_HOOKS(32, unsigned)
GX_ATOMIC_HOOKS(64, unsigned long)

// The linker sends the module's calls of malloc here.
extern "C" char *__real_malloc(size_t bytes);
GX_HOOK void *__wrap_malloc(size_t bytes)
{
    char *memory = __real_malloc(bytes);
    if (memory && (!gx_hooks.heap_start || memory < gx_hooks.heap_start))
        gx_hooks.heap_start = memory;
    if (memory && memory + bytes > gx_hooks.heap_end)
        gx_hooks.heap_end = memory + bytes;
    return memory;
}

// A trace must be the same on every run, so its clock ticks only when it is read.
GX_HOOK int gx_read_traced_clock(int, long *seconds_and_nanoseconds)
{
    static long nanoseconds;
    seconds_and_nanoseconds[0] = 0;
    seconds_and_nanoseconds[1] = nanoseconds += 1000;
    return 0;
}
__asm__(".set clock_gettime, gx_read_traced_clock");

// A trace's output is never shown, and printing would take time that the tracer does not count.
GX_HOOK int gx_print_nothing()
{
    gx_hooks.has_printed = true;
    return 0;
}
__asm__(
    ".set printf, gx_print_nothing\n.set puts, gx_print_nothing\n.set putchar, gx_print_nothing");

// The C library's memcpy and memset would not be traced. A GPU too copies byte by byte where it
// knows no alignment.
GX_INLINE void *gx_memcpy(void *to, const void *from, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        ((char *)to)[i] = ((const char *)from)[i];
    return to;
}
GX_INLINE void *gx_memset(void *to, int byte, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        ((char *)to)[i] = char(byte);
    return to;
}
#define memcpy gx_memcpy
#define memset gx_memset

// Nor would the stores that the maths library makes through pointers.
template <class T> GX_INLINE void gx_sincos(typename gx_same<T>::type x, T *sine, T *cosine)
{
    *sine = sin(x);
    *cosine = cos(x);
}
#define GX_STORES_ONE(name)                                                                        \
    template <class X, class T> GX_INLINE auto gx_##name(X x, T *part)                             \
    {                                                                                              \
        T value;                                                                                   \
        auto rest = name(x, &value);                                                               \
        *part = value;                                                                             \
        return rest;                                                                               \
    }
GX_STORES_ONE(modf)
GX_STORES_ONE(frexp)
#define sincos gx_sincos
#define sincosf gx_sincos
#define __sincosf gx_sincos
#define modf gx_modf
#define modff(x, part) gx_modf(float(x), part)
#define frexp gx_frexp
#define frexpf(x, part) gx_frexp(float(x), part)
