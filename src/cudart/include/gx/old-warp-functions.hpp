// The warp functions without a mask, which older programs use. The lanes that take part are those
// that are at the call together.
#ifndef GX_OLD_WARP_FUNCTIONS_HPP
#define GX_OLD_WARP_FUNCTIONS_HPP

// Makes a remark on what has replaced the function.
extern "C" void gx_cuda_note_old_warp_function(const char *name, const char *file, int line);

#define GX_CALLER const char *file = __builtin_FILE(), int line = __builtin_LINE()
#define GX_NOTE_ONCE(name)                                                                         \
    static bool is_noted;                                                                          \
    if (!__atomic_load_n(&is_noted, __ATOMIC_RELAXED) &&                                           \
        !__atomic_exchange_n(&is_noted, true, __ATOMIC_RELAXED))                                   \
    gx_cuda_note_old_warp_function(#name, file, line)

// These are templates, so that a program's own functions of these names are preferred.
#define GX_OLD_SHUFFLE(name)                                                                       \
    template <class T> GX_INLINE auto name(T value, int by, int width = gx_lanes, GX_CALLER)       \
    {                                                                                              \
        GX_NOTE_ONCE(name);                                                                        \
        return name##_sync(__activemask(), value, by, width);                                      \
    }
GX_FOR_EACH(GX_OLD_SHUFFLE, __shfl, __shfl_up, __shfl_down, __shfl_xor)

#define GX_OLD_VOTE(name)                                                                          \
    template <class = void> GX_INLINE auto name(int predicate, GX_CALLER)                          \
    {                                                                                              \
        GX_NOTE_ONCE(name);                                                                        \
        return name##_sync(__activemask(), predicate);                                             \
    }
GX_OLD_VOTE(__ballot)
GX_OLD_VOTE(__any)
GX_OLD_VOTE(__all)

#endif
