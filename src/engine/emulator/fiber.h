/* Fibers: functions with a stack of their own, which are suspended and resumed by hand.
 *
 * Boost.Context switches stacks forty times faster than swapcontext(), which makes a system call
 * each time. Its fcontext functions are an internal interface, so only this file and fiber.c use
 * them. */
#pragma once

#include <glib.h>

/* Where suspended code goes on: Boost's fcontext_t. */
typedef void *GxFiberContext;

/* Marks a function that runs on a fiber. AddressSanitizer cannot follow a change of stack, so it
 * must leave such a function alone. */
#define GX_ON_FIBER __attribute__((no_sanitize("address")))

typedef struct {
    GxFiberContext context, caller;
    void (*function)(gpointer data);
    gpointer data;
    char *stack;
    gsize usable;
} GxFiber;

/* Returns a new fiber, or NULL if there is no memory for its stack. A guard page catches a stack
 * that overflows, and costs two of the process's memory mappings. */
GxFiber *gx_fiber_new(gboolean guarded);
void gx_fiber_free(GxFiber *fiber);

/* Makes the next resume call `function`, which must end by suspending and never return. */
void gx_fiber_reset(GxFiber *fiber, void (*function)(gpointer data), gpointer data);

/* Boost's transfer_t. */
typedef struct {
    void *context, *data;
} GxFiberTransfer;
GxFiberTransfer jump_fcontext(void *to, void *data);

/* Switches to the context `to`, and returns the context that later switches back. The CPU predicts
 * each return from the calls before it. A call that never returns would spoil that at every level,
 * and cost a third of the emulator's speed. So the switch is entered by a jump, below the stack's
 * red zone. */
G_ALWAYS_INLINE static inline GxFiberContext gx_fiber_switch(GxFiberContext to, void *data)
{
#if defined(__x86_64__) && !defined(__AVX512F__)
    GxFiberContext from;
    __asm__ volatile("lea -128(%%rsp), %%rsp\n"
                     "lea 1f(%%rip), %%rax\n"
                     "push %%rax\n"
                     "jmp jump_fcontext@PLT\n"
                     "1: lea 128(%%rsp), %%rsp"
                     : "=a"(from), "+D"(to), "+S"(data)
                     :
                     : "rcx", "rdx", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3",
                       "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",
                       "xmm13", "xmm14", "xmm15", "memory", "cc");
    return from;
#else
    return jump_fcontext(to, data).context;
#endif
}

/* Runs the fiber until it suspends itself. */
G_ALWAYS_INLINE static inline void gx_fiber_resume(GxFiber *fiber)
{
    fiber->context = gx_fiber_switch(fiber->context, fiber);
}

/* Called on the fiber: goes back to the code that resumed it. */
G_ALWAYS_INLINE static inline void gx_fiber_suspend(GxFiber *fiber)
{
    fiber->caller = gx_fiber_switch(fiber->caller, NULL);
}
