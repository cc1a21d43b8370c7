#include "engine/emulator/fiber.h"

#include <sys/mman.h>
#include <unistd.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#define CACHE_LINE 64

static gboolean are_stacks_large;

void gx_fiber_always_use_large_stacks(void)
{
    are_stacks_large = TRUE;
}

/* Each is an odd number of pages, or the tops of all stacks would compete for a few sets of the
 * TLB. */
gsize gx_fiber_stack_bytes(unsigned n_threads)
{
    return (gsize)(are_stacks_large || n_threads <= 256 ? 540 : n_threads <= 512 ? 268 : 132) << 10;
}

GxFiber *gx_fiber_new(gsize stack_bytes, gboolean guarded)
{
    static _Thread_local unsigned n_made;
    char *stack = mmap(NULL, stack_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        return NULL;
    if (guarded)
        mprotect(stack, sysconf(_SC_PAGESIZE), PROT_NONE);
    else /* stacks that adjoin could get huge pages, which would fill their unused parts */
        madvise(stack, stack_bytes, MADV_NOHUGEPAGE);

    /* Stacks that all began at the same offset would fight over the same cache sets. */
    GxFiber *fiber = g_new0(GxFiber, 1);
    fiber->stack = stack;
    fiber->bytes = stack_bytes;
    fiber->usable = stack_bytes - (gsize)(n_made++ * 5 % 64) * CACHE_LINE;
    return fiber;
}

void gx_fiber_free(GxFiber *fiber)
{
#ifdef __SANITIZE_ADDRESS__
    ASAN_UNPOISON_MEMORY_REGION(fiber->stack, fiber->bytes);
#endif
    munmap(fiber->stack, fiber->bytes);
    g_free(fiber);
}

GxContext gx_fiber_start_context(const GxFiber *fiber, const void *function)
{
    void **top = (void **)(fiber->stack + fiber->usable);
#ifdef __x86_64__
    *--top = NULL; /* the return address, at which a backtrace ends */
#endif
    return (GxContext){.stack = (void *)top, .code = function};
}

/* The context is the fiber's first member. */
GX_ON_FIBER static void begin(GxFiber *fiber)
{
    fiber->function(fiber->data);
}

void gx_fiber_reset(GxFiber *fiber, void (*function)(gpointer data), gpointer data)
{
    fiber->function = function;
    fiber->data = data;
    fiber->context = gx_fiber_start_context(fiber, begin);
}
