/* Boost.Context switches stacks forty times faster than ucontext, which makes a system call each
 * time. Its fcontext functions are an internal interface, so they stay in this file, and ucontext
 * serves wherever they are missing. */
#include "backend/emulator/fiber.h"

#include "config.h"

#include <sys/mman.h>
#include <unistd.h>

#if HAVE_FCONTEXT && !defined(GX_FORCE_UCONTEXT)
#define USE_FCONTEXT 1
typedef struct {
    void *context, *data;
} Transfer;
Transfer jump_fcontext(void *to, void *data);
void *make_fcontext(void *top, size_t size, void (*function)(Transfer));
typedef void *Context;
#else
#define USE_FCONTEXT 0
#include <ucontext.h>
typedef ucontext_t Context;
#endif

/* An odd number of pages, or the tops of all stacks would compete for a few sets of the TLB. */
#define STACK_BYTES ((gsize)132 << 10)

struct GxFiber {
    Context own, caller;
    void (*function)(gpointer data);
    gpointer data;
    char *stack;
    gsize usable;
};

GxFiber *gx_fiber_new(gboolean guarded)
{
    char *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        return NULL;
    if (guarded)
        mprotect(stack, sysconf(_SC_PAGESIZE), PROT_NONE);

    /* Stacks that all began at the same offset would fight over the same cache sets. */
    GxFiber *fiber = g_new0(GxFiber, 1);
    fiber->stack = stack;
    fiber->usable = STACK_BYTES - (guintptr)stack / STACK_BYTES % 16 * 256;
    return fiber;
}

void gx_fiber_free(GxFiber *fiber)
{
    munmap(fiber->stack, STACK_BYTES);
    g_free(fiber);
}

#if USE_FCONTEXT

GX_ON_FIBER static void begin(Transfer transfer)
{
    GxFiber *fiber = transfer.data;
    fiber->caller = transfer.context;
    fiber->function(fiber->data);
}

static void rewind_stack(GxFiber *fiber)
{
#ifdef __x86_64__
    /* A switch restores the floating-point flags, slowly if they differ. All set, they never do. */
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x3f);
#endif
    fiber->own = make_fcontext(fiber->stack + fiber->usable, fiber->usable, begin);
}

void gx_fiber_resume(GxFiber *fiber)
{
    fiber->own = jump_fcontext(fiber->own, fiber).context;
}

GX_ON_FIBER void gx_fiber_suspend(GxFiber *fiber)
{
    fiber->caller = jump_fcontext(fiber->caller, NULL).context;
}

#else

/* makecontext() can pass only ints. */
static _Thread_local GxFiber *resumed;

GX_ON_FIBER static void begin(void)
{
    resumed->function(resumed->data);
}

static void rewind_stack(GxFiber *fiber)
{
    getcontext(&fiber->own);
    fiber->own.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = fiber->usable};
    makecontext(&fiber->own, begin, 0);
}

void gx_fiber_resume(GxFiber *fiber)
{
    resumed = fiber;
    swapcontext(&fiber->caller, &fiber->own);
}

GX_ON_FIBER void gx_fiber_suspend(GxFiber *fiber)
{
    swapcontext(&fiber->own, &fiber->caller);
}

#endif

void gx_fiber_reset(GxFiber *fiber, void (*function)(gpointer data), gpointer data)
{
    fiber->function = function;
    fiber->data = data;
    rewind_stack(fiber);
}
