/* Fibers: functions with a stack of their own, which are suspended and resumed by hand. */
#pragma once

#include "engine/emulator/context.h"

#include <glib.h>

/* Returns the size of the stack for each thread of such a block. It has room for the 512 KiB of
 * local memory that a GPU allows, and takes memory only where it is used. A worker's memory is
 * limited, so blocks of over 256 threads get less, unless the second function has been called. */
gsize gx_fiber_stack_bytes(unsigned n_threads);
void gx_fiber_always_use_large_stacks(void);

/* Marks a function that runs on a fiber. AddressSanitizer cannot follow a change of stack, so it
 * must leave such a function alone. */
#define GX_ON_FIBER __attribute__((no_sanitize("address")))

typedef struct {
    GxContext context, caller;
    void (*function)(gpointer data);
    gpointer data;
    char *stack;
    gsize usable, bytes;
} GxFiber;

/* Returns a new fiber, or NULL if there is no memory for its stack. A guard page catches a stack
 * that overflows, and costs two of the process's memory mappings. */
GxFiber *gx_fiber_new(gsize stack_bytes, gboolean guarded);
void gx_fiber_free(GxFiber *fiber);

/* Returns a context that starts `function` on the fiber's stack. The function must never return. */
GxContext gx_fiber_start_context(const GxFiber *fiber, const void *function);

/* Makes the next resume call `function`, which must end by suspending and never return. */
void gx_fiber_reset(GxFiber *fiber, void (*function)(gpointer data), gpointer data);

/* Runs the fiber until it suspends itself. */
G_ALWAYS_INLINE static inline void gx_fiber_resume(GxFiber *fiber)
{
    gx_context_switch(&fiber->caller, &fiber->context);
}

/* Called on the fiber: goes back to the code that resumed it. */
G_ALWAYS_INLINE static inline void gx_fiber_suspend(GxFiber *fiber)
{
    gx_context_switch(&fiber->context, &fiber->caller);
}
