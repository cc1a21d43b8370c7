#include "engine/host/signal-context.h"

const void *gx_signal_instruction(const ucontext_t *context)
{
#ifdef __x86_64__
    return GSIZE_TO_POINTER(context->uc_mcontext.gregs[REG_RIP]);
#elif defined(__aarch64__)
    return GSIZE_TO_POINTER(context->uc_mcontext.pc);
#else
    return NULL;
#endif
}

guintptr gx_signal_stack_pointer(const ucontext_t *context)
{
#ifdef __x86_64__
    return context->uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
    return context->uc_mcontext.sp;
#else
    return 0;
#endif
}

gboolean gx_signal_is_write(const ucontext_t *context)
{
#ifdef __x86_64__
    return (context->uc_mcontext.gregs[REG_ERR] & 2) != 0;
#elif defined(__aarch64__)
    /* Linux puts a list of records after the registers. One has the exception's syndrome. */
    const guint64 write_not_read = 1 << 6;
    const struct esr_context *record = (const void *)context->uc_mcontext.__reserved;
    while (record->head.magic != 0 && record->head.magic != ESR_MAGIC)
        record = (const void *)((const char *)record + record->head.size);
    return record->head.magic == ESR_MAGIC && (record->esr & write_not_read) != 0;
#else
    return FALSE;
#endif
}
