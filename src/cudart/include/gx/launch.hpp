// What the token rewriter's code calls: see runner/exec/build/.
#pragma once

#include <gx/launch.h>

struct CUstream_st;

// A GPU fuses multiplications and additions, and host code does not. Before GCC 12, this attribute
// resets the options that it does not name.
#define GX_KERNEL_CODE                                                                             \
    __attribute__((optimize("fp-contract=fast", "no-strict-aliasing", "wrapv", "no-math-errno")))

GX_INLINE void gx_configure(dim3 grid, dim3 block, size_t shared_bytes = 0, CUstream_st *stream = 0)
{
    GxCudaConfiguration configuration = {
        {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stream};
    gx_cuda_configure(&configuration);
}

GX_INLINE void gx_ran_to_end(){GX_RAN_TO_END}

// These keep a warp's lanes in step at volatile memory: see rewrite-volatile.h.
GX_INLINE void gx_take_turn(unsigned place)
{
    gx_yield(GX_WAIT_TURN, place);
}

// Counts the iterations of a grid-stride loop: see rewrite-strides.h. The lines of a short loop
// stay in the cache, so it needs no turns.
struct gx_stride_turns {
    unsigned left = 10;
    __attribute__((always_inline)) void count(unsigned place)
    {
        if (__builtin_expect(--left > 0, true))
            return;
        gx_take_turn(place);
        left = 3;
    }
};

template <class T> constexpr bool gx_is_struct = __is_class(T) || __is_union(T);
template <class T> constexpr bool gx_is_struct<T &> = gx_is_struct<T>;

// Returns a value that was read before the turn.
template <class T, class = typename gx_if<!gx_is_struct<T>, T>::type>
GX_INLINE T gx_after_turn(unsigned place, T value)
{
    gx_take_turn(place);
    return value;
}

// A volatile struct may have no way to be copied.
template <class T, class = typename gx_if<gx_is_struct<T>, T>::type>
GX_INLINE T &&gx_after_turn(unsigned place, T &&value)
{
    gx_take_turn(place);
    return static_cast<T &&>(value);
}

static inline bool gx_is_device_code()
{
    return gx_cuda_is_device_code();
}

__attribute__((error("inline PTX"))) void gx_inline_ptx();

template <class T> constexpr bool gx_points_to_data = false;
template <class T> constexpr bool gx_points_to_data<T *> = true;
template <class R, class... A> constexpr bool gx_points_to_data<R (*)(A...)> = false;

template <class T, class = void> constexpr unsigned gx_element_bytes = 0;
template <class T> constexpr unsigned gx_element_bytes<T *, decltype(void(sizeof(T)))> = sizeof(T);

// A parameter that is a reference travels as a pointer.
template <class T> struct gx_reference {
    T *address;
    operator T &() const
    {
        return *address;
    }
};
template <class T> constexpr bool gx_points_to_data<gx_reference<T>> = true;
template <class T> constexpr unsigned gx_element_bytes<gx_reference<T>> = gx_element_bytes<T *>;

// A GPU copies a parameter's bytes for each thread, and calls no constructor or destructor.
template <class T> struct gx_bytes_of {
    alignas(T) char bytes[sizeof(T)];
    operator T &()
    {
        return *reinterpret_cast<T *>(bytes);
    }
};

// The type with which the kernel's body takes a parameter that is declared as T.
template <class T, bool is_plain = __is_trivially_copyable(T)> struct gx_parameter_of {
    typedef T type;
};
template <class T> struct gx_parameter_of<T, false> {
    typedef T &type;
};
template <class T> using gx_parameter = typename gx_parameter_of<T>::type;

// Returns what is launched for a parameter that is declared as `Declared`.
template <class Declared, class T> GX_INLINE decltype(auto) gx_argument(T &value)
{
    if constexpr (__is_same(Declared, T &))
        return gx_reference<T>{__builtin_addressof(value)};
    else if constexpr (!__is_trivially_copyable(T))
        return *(gx_bytes_of<T> *)__builtin_addressof(value);
    else
        return (value);
}

// Returns its argument's type without `const` and `__restrict__`.
template <class T> T gx_plain(T);

// One kernel. `Body` is the type of the lambda that has its body, and captures nothing.
template <class Body, class... Parameters> struct gx_kernel {
    GX_KERNEL_CODE __attribute__((flatten)) static void run(GxThreadState *thread)
    {
        char nothing = 0;
        Body &body = *reinterpret_cast<Body *>(&nothing);
        gx_run_threads<Parameters...>(thread, [&](Parameters... copies) { body(copies...); });
    }

    // Completes what the rewriter knows of the kernel.
    static const GxCudaKernel *describe(const GxCudaKernel &text)
    {
        static constexpr GxCudaParameter parameters[] = {{sizeof(Parameters), alignof(Parameters),
                                                          gx_points_to_data<Parameters>,
                                                          gx_element_bytes<Parameters>}...,
                                                         {}};
        static const GxCudaKernel kernel = [&] {
            GxCudaKernel whole = text;
            whole.n_parameters = sizeof...(Parameters);
            whole.parameters = parameters;
            whole.run = run;
            return whole;
        }();
        return &kernel;
    }
};

template <class Body, class... Parameters>
GX_INLINE void gx_launch(Body &, const GxCudaKernel &text, const void *caller,
                         Parameters &&...values)
{
    const GxCudaKernel *kernel = gx_kernel<Body, decltype(gx_plain(values))...>::describe(text);
    if (gx_cuda_describing) {
        gx_cuda_described = kernel;
        return;
    }
    void *arguments[] = {(void *)__builtin_addressof(values)..., nullptr};
    gx_cuda_launch(kernel, arguments, caller);
}

struct gx_variable_registration {
    gx_variable_registration(const char *name, const volatile void *address, size_t bytes,
                             GxCudaVariableKind kind)
    {
        gx_cuda_register_variable(name, address, bytes, kind);
    }
};

// Host code's uses of device variables go through these: see rewrite-host-uses.h. Something else
// may have the same name, such as an enumerator.
template <bool is_mistake, class T> GX_INLINE T &gx_host_copy(T &variable)
{
    return *(T *)gx_cuda_host_copy(__builtin_addressof(variable), is_mistake);
}
template <bool is_mistake, class T> constexpr T gx_host_copy(const T &&value)
{
    return value;
}

template <class T> constexpr bool gx_is_array = false;
template <class T, size_t count> constexpr bool gx_is_array<T[count]> = true;

template <class T> GX_INLINE T &gx_use_managed(T &value)
{
    if constexpr (!gx_is_struct<T> && !gx_is_array<T>)
        gx_cuda_use_managed(__builtin_addressof(value), sizeof value);
    return value;
}
template <class T> constexpr T gx_use_managed(const T &&value)
{
    return value;
}

// Naming an instance of this makes its initialiser run before main().
template <class Place, size_t bytes>
inline bool gx_shared_registration = (gx_cuda_register_shared(Place::kernel(), bytes), true);

// The same for device code that uses a clock, the heap or a texture.
template <class> inline bool gx_outside_state = (gx_cuda_register_outside_state(), true);
