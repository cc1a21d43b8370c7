// What libcu++'s atomics, barriers and pipelines share. A scope changes nothing here, since each
// atomic operation is atomic for the whole computer.
#ifndef GX_THREAD_SCOPES_HPP
#define GX_THREAD_SCOPES_HPP

#include "std.hpp"

#include <cstddef>
#include <cstdint>
#include <sched.h>
#include <type_traits>
#include <utility>

namespace cuda
{
enum thread_scope {
    thread_scope_system,
    thread_scope_device,
    thread_scope_block,
    thread_scope_thread = 10,
};

// A size that is a multiple of `Alignment`, as are the addresses that go with it.
template <size_t Alignment> struct aligned_size_t {
    static constexpr size_t align = Alignment;
    size_t value;

    explicit constexpr aligned_size_t(size_t bytes) : value(bytes)
    {
    }
    constexpr operator size_t() const
    {
        return value;
    }
};

// A thread that may be waiting for another calls this, so that the other gets a turn now and then.
inline void gx_let_others_run()
{
#ifdef __CUDACC__
    gx_note_idle_atomic();
#endif
}

template <class Condition> void gx_wait_until(Condition holds)
{
    for (unsigned tries = 1; !holds(); tries++) {
#ifdef __CUDACC__
        gx_yield();
#endif
        if (tries % 1024 == 0)
            sched_yield();
    }
}
} // namespace cuda
#endif
