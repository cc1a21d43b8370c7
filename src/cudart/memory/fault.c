#include "cudart/memory/fault.h"

#include "engine/host/signal-context.h"

GxFault gx_fault_read(const siginfo_t *info, void *context)
{
    return (GxFault){.signal = info->si_signo,
                     .context = context,
                     .instruction = gx_signal_instruction(context),
                     .stack_pointer = gx_signal_stack_pointer(context),
                     .address = info->si_addr,
                     .has_address = info->si_signo == SIGSEGV && info->si_code != SI_KERNEL,
                     .is_write = gx_signal_is_write(context)};
}

#ifdef __x86_64__

#define OPERAND_SIZE_PREFIX 0x66
#define IS_REX_PREFIX(byte) (((byte)&0xf0) == 0x40)
#define REX_IS_WIDE 8
#define TRAP_FLAG 0x100

gboolean gx_fault_is_misaligned(const GxFault *fault)
{
    const guint8 *code = fault->instruction;
    code += *code == OPERAND_SIZE_PREFIX;
    code += IS_REX_PREFIX(*code);
    /* The opcode follows the escape of SSE, or a prefix of AVX or AVX-512. */
    int skipped = *code == 0x0f ? 1 : *code == 0xc5 ? 2 : *code == 0xc4 ? 3 : *code == 0x62 ? 4 : 0;
    static const guint8 aligned_moves[] = {0x28, 0x29, 0x6f, 0x7f};
    return !fault->has_address && skipped > 0 &&
           memchr(aligned_moves, code[skipped], sizeof aligned_moves);
}

/* Returns the length of an operand's ModRM byte and of what belongs to it. */
static int operand_length(const guint8 *code)
{
    int mode = code[0] >> 6, base = code[0] & 7;
    gboolean has_index = mode != 3 && base == 4;
    if (has_index)
        base = code[1] & 7;
    return 1 + has_index + (mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
}

gboolean gx_fault_finish_division(const GxFault *fault, gboolean *is_by_zero)
{
    const guint8 *code = fault->instruction;
    static const guint8 prefixes[] = {OPERAND_SIZE_PREFIX, 0x64 /* thread-local */};
    while (memchr(prefixes, *code, sizeof prefixes))
        code++;
    gboolean is_wide = IS_REX_PREFIX(*code) && (*code & REX_IS_WIDE);
    code += IS_REX_PREFIX(*code);
    int operation = code[1] >> 3 & 7;
    if ((code[0] != 0xf6 && code[0] != 0xf7) || operation < 6)
        return FALSE;

    greg_t *registers = fault->context->uc_mcontext.gregs;
    guint64 ones = is_wide ? G_MAXUINT64 : G_MAXUINT32, most_negative = ones - ones / 2;
    *is_by_zero = operation == 6 || (registers[REG_RAX] & ones) != most_negative;
    if (*is_by_zero)
        registers[REG_RAX] = (greg_t)ones;
    if (code[0] == 0xf7) /* a division of bytes leaves this register alone */
        registers[REG_RDX] = *is_by_zero ? (greg_t)ones : 0;
    registers[REG_RIP] = (greg_t)(code + 1 + operand_length(code + 1));
    return TRUE;
}

void gx_fault_set_stepping(const GxFault *fault, gboolean is_stepping)
{
    greg_t *flags = &fault->context->uc_mcontext.gregs[REG_EFL];
    *flags = is_stepping ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
}

#else

gboolean gx_fault_is_misaligned(const GxFault *fault)
{
    return fault->signal == SIGBUS;
}

/* Arm does not trap a division. */
gboolean gx_fault_finish_division(const GxFault *fault, gboolean *is_by_zero)
{
    return FALSE;
}

void gx_fault_set_stepping(const GxFault *fault, gboolean is_stepping)
{
}

#endif
