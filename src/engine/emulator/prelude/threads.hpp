// How a kernel's threads start, wait and end.

template <size_t...> struct gx_indices {
};

#ifndef GX_COUNTED
GX_INLINE void gx_enter(GxBlockState *block)
{
    gx_block = block;
    blockIdx = {block->block_index[0], block->block_index[1], block->block_index[2]};
    blockDim = {block->block_size[0], block->block_size[1], block->block_size[2]};
    gridDim = {block->grid_size[0], block->grid_size[1], block->grid_size[2]};
}
#endif

#if defined(GX_TRACED) || defined(GX_COUNTED)
// The tracer and the counter run single threads, and get every wait through a call.

// Suspends the running thread. Being inline, this function exists only in a module that uses it.
GX_EXPORT inline __attribute__((noinline, noclone)) const GxWaitResult *
gx_wait(GxWait kind, unsigned mask, unsigned long long value)
{
    uint3 thread = threadIdx;
    const GxWaitResult *exchange = gx_block->wait(gx_block, kind, mask, value);
    GX_RESTORE_THREAD(thread);
    return exchange;
}

#define gx_wait_at_barrier(line) gx_wait(GX_WAIT_BARRIER, line, 0)

template <class... Parameters, size_t... I>
GX_INLINE void gx_unpack(void (*kernel)(Parameters...), void **arguments, gx_indices<I...>)
{
    kernel(*static_cast<Parameters *>(arguments[I])...);
}

// Calls a kernel with the values that `arguments` points to.
template <class... Parameters>
GX_INLINE void gx_call(void (*kernel)(Parameters...), void **arguments)
{
    gx_unpack(kernel, arguments, gx_indices<__integer_pack(sizeof...(Parameters))...>{});
}

#ifdef GX_COUNTED
#define GX_RAN_TO_END
// The counter needs all that a kernel calls in one function.
#define GX_ENTRY(name, ...)                                                                        \
    GX_EXPORT __attribute__((flatten)) void gx_run_thread_##name(GxBlockState *gx_state, unsigned) \
    {                                                                                              \
        gx_call(__VA_ARGS__, gx_state->arguments);                                                 \
    }
#else
#define GX_RAN_TO_END gx_block->ran_to_end = 1;
#define GX_ENTRY(name, ...)                                                                        \
    GX_EXPORT void gx_run_thread_##name(GxBlockState *gx_state, unsigned gx_thread)                \
    {                                                                                              \
        gx_enter(gx_state);                                                                        \
        unsigned gx_row = gx_thread / blockDim.x;                                                  \
        threadIdx = {gx_thread % blockDim.x, gx_row % blockDim.y, gx_row / blockDim.y};            \
        gx_state->thread = gx_thread;                                                              \
        gx_call(__VA_ARGS__, gx_state->arguments);                                                 \
    }
#endif

#else
// All other code runs under block-scheduler.c.

// What the running fiber knows of itself. Nothing takes the address of this or of threadIdx, so the
// compiler sees through both. In a kernel that never waits, they vanish and leave a plain loop. In
// one that always waits, the loop vanishes.
struct gx_fiber_state {
    GxThreadState *thread;
    unsigned n_ran_to_end, has_waited;
};
GX_KEPT GX_ONE_COPY thread_local gx_fiber_state gx_fiber;

// This is put at the end of a kernel's body.
#define GX_RAN_TO_END gx_fiber.n_ran_to_end++;

// The compiler does not know that the hooks for volatile accesses wait too.
#ifdef __SANITIZE_THREAD__
#define GX_REREAD_FIBER() __asm__ volatile("" ::: "memory")
#else
#define GX_REREAD_FIBER()
#endif

// Tells the compiler that a variable's value is no longer needed, as any destructor does.
template <class T> struct gx_discarded {
    T value;
    __forceinline__ ~gx_discarded()
    {
    }
};
#define GX_DISCARD(variable) ((gx_discarded<decltype(variable)> *)&variable)->~gx_discarded()

GX_INLINE GxThreadState *gx_suspend(unsigned kind, unsigned mask, unsigned long long value)
{
    GxThreadState *thread = gx_fiber.thread;
    const unsigned x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
    if (!gx_fiber.has_waited) {
        thread->index[0] = x;
        thread->index[1] = y;
        thread->index[2] = z;
        thread->n_ran_to_end = gx_fiber.n_ran_to_end;
    }
    if (kind == GX_WAIT_BARRIER || kind == GX_WAIT_WARP || kind == GX_WAIT_ACTIVE)
        thread->value = value;
    // The next thread sets both anew, so stores that nothing has read yet can be left out.
    GX_DISCARD(threadIdx);
    GX_DISCARD(gx_fiber);
    thread = gx_thread_state_wait(thread, kind, mask);
    threadIdx.x = x;
    threadIdx.y = y;
    threadIdx.z = z;
    gx_fiber.thread = thread;
    gx_fiber.n_ran_to_end = 0;
    gx_fiber.has_waited = true;
    return thread;
}

// Suspends the running thread until its wait is over.
GX_INLINE const GxWaitResult *gx_wait(GxWait kind, unsigned mask, unsigned long long value)
{
    GX_REREAD_FIBER();
    const GxWaitResult *result = &gx_suspend(kind, mask, value)->result;
    GX_REREAD_FIBER();
    return result;
}

#define gx_wait_at_barrier(line) gx_wait(GxWait(GX_WAIT_PLAIN_BARRIER), line, 0)

// Lets the block's other threads run. A host thread, as in Thrust's loops, has none.
GX_INLINE void gx_yield(unsigned kind = GX_WAIT_NONE, unsigned mask = 0)
{
    if (gx_block && gx_block->is_running)
        gx_wait(GxWait(kind), mask, 0);
}

// Runs the threads from `first` up to `end` on each axis, until one of them has waited.
template <class Kernel, class... Parameters>
GX_INLINE void gx_loop_over_threads(uint3 first, uint3 end, Kernel kernel, Parameters... values)
{
    unsigned z = first.z;
    do {
        unsigned y = first.y;
        do {
            unsigned x = first.x;
            do {
                threadIdx.x = x;
                threadIdx.y = y;
                threadIdx.z = z;
#if defined(GX_USER_CODE) && !defined(GX_PROGRAM)
                // The crash handler must find the running thread's number in memory.
                gx_block->thread = x + blockDim.x * (y + blockDim.y * z);
                __asm__ volatile("" ::: "memory");
#endif
                kernel(values...);
                GX_REREAD_FIBER();
                if (gx_fiber.has_waited)
                    return;
            } while (++x < end.x);
        } while (++y < end.y);
    } while (++z < end.z);
}

// The life of a fiber. Each time that it is resumed, it runs one thread or a whole block.
template <class... Parameters, class Kernel, size_t... I>
GX_INLINE void gx_run_fiber(GxThreadState *thread, Kernel kernel, gx_indices<I...>)
{
    for (;;) {
        const uint3 first = {thread->index[0], thread->index[1], thread->index[2]};
        if (__builtin_expect((first.x | first.y | first.z) == 0, false)) {
            gx_enter((GxBlockState *)thread->value);
            gx_block->dynamic_shared = gx_dynamic_shared;
        }
        const uint3 end = thread->runs_whole_block ? uint3(blockDim) : first;
        gx_fiber.thread = thread;
        gx_fiber.n_ran_to_end = 0;
        gx_fiber.has_waited = false;
        [[maybe_unused]] void **arguments = gx_block->arguments;
        gx_loop_over_threads<Kernel, Parameters...>(first, end, kernel,
                                                    *static_cast<Parameters *>(arguments[I])...);
        const gx_fiber_state last = gx_fiber;
        GX_DISCARD(threadIdx);
        GX_DISCARD(gx_fiber);
        thread = gx_thread_state_wait(last.thread, GX_WAIT_END, last.n_ran_to_end);
    }
}

// `kernel` is called with a value of each of the types.
template <class... Parameters, class Kernel>
GX_INLINE void gx_run_threads(GxThreadState *thread, Kernel kernel)
{
    gx_run_fiber<Parameters...>(thread, kernel,
                                gx_indices<__integer_pack(sizeof...(Parameters))...>{});
}

template <auto kernel, class... Parameters>
GX_INLINE void gx_run_function(GxThreadState *thread, void (*)(Parameters...))
{
    gx_run_threads<Parameters...>(thread, [](Parameters &...values) { kernel(values...); });
}

// Defines a kernel's exported entry. It is put after the source, once for each kernel, with the
// name to export and then the kernel's C++ name. As on a GPU, all that it calls is inlined.
#define GX_ENTRY(name, ...)                                                                        \
    GX_EXPORT __attribute__((flatten)) void gx_run_threads_##name(GxThreadState *gx_thread)        \
    {                                                                                              \
        gx_run_function<__VA_ARGS__>(gx_thread, __VA_ARGS__);                                      \
    }
#endif
