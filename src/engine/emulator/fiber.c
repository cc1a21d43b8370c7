#include "engine/emulator/fiber.h"

#include <sys/mman.h>
#include <unistd.h>

/* An odd number of pages, or the tops of all stacks would compete for a few sets of the TLB. */
#define STACK_BYTES ((gsize)132 << 10)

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

void *make_fcontext(void *top, size_t size, void (*function)(GxFiberTransfer));

GX_ON_FIBER static void begin(GxFiberTransfer transfer)
{
    GxFiber *fiber = transfer.data;
    fiber->caller = transfer.context;
    fiber->function(fiber->data);
}

void gx_fiber_reset(GxFiber *fiber, void (*function)(gpointer data), gpointer data)
{
    fiber->function = function;
    fiber->data = data;
#ifdef __x86_64__
    /* A switch restores the floating-point exception flags, slowly if they differ. With all of them
     * set, they never differ. */
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x3f);
#endif
    fiber->context = make_fcontext(fiber->stack + fiber->usable, fiber->usable, begin);
}
