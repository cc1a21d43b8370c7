/* Switches from one stack to another. It is both C and C++, and is part of the prelude, so it
 * includes nothing.
 *
 * The switch is inline, and declares that it changes every register. The compiler then saves only
 * the values that are still needed, and a value that never changes only once. It makes no call, so
 * the processor's prediction of returns stays right. The floating-point modes are left alone. */
#ifndef GX_EMULATOR_CONTEXT_H
#define GX_EMULATOR_CONTEXT_H

/* Where suspended code goes on. `code` is null while it runs. */
typedef struct {
    void *stack, *frame;
    const void *code;
} GxContext;

/* clang-format off */
#ifdef __AVX512F__
#define GX_AVX512_REGISTERS                                                                        \
    "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25",      \
    "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2", "k3", "k4", "k5",      \
    "k6", "k7",
#else
#define GX_AVX512_REGISTERS
#endif

/* Saves the caller's place in `from`, and goes on at `to`. If that is the start of a function, `to`
 * is its argument. Returns the context by which the caller was later resumed. */
static inline __attribute__((always_inline))
GxContext *gx_context_switch(GxContext *from, GxContext *to)
{
#if defined(__x86_64__)
    __asm__ volatile inline(
        "lea 1f(%%rip), %%rax\n\t"
        "mov %%rsp, (%1)\n\t"
        "mov %%rbp, 8(%1)\n\t"
        "mov %%rax, 16(%1)\n\t"
        "mov 16(%0), %%rax\n\t"
        "movq $0, 16(%0)\n\t"
        "mov 8(%0), %%rbp\n\t"
        "mov (%0), %%rsp\n\t"
        "jmp *%%rax\n"
        "1:"
        : "+D"(to), "+S"(from)
        :
        : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
          "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",
          "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", GX_AVX512_REGISTERS
          "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "memory", "cc");
    return to;
#elif defined(__aarch64__)
    register GxContext *next __asm__("x0") = to;
    register GxContext *saved __asm__("x1") = from;
    __asm__ volatile inline(
        "mov x2, sp\n\t"
        "adr x3, 1f\n\t"
        "stp x2, x29, [%1]\n\t"
        "str x3, [%1, 16]\n\t"
        "ldr x16, [%0, 16]\n\t"
        "str xzr, [%0, 16]\n\t"
        "ldp x2, x29, [%0]\n\t"
        "mov x30, xzr\n\t" /* a function that starts has no caller */
        "mov sp, x2\n\t"
        "br x16\n"
        "1: hint 36" /* "bti j": the jump may land here */
        : "+r"(next), "+r"(saved)
        :
        : "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
          "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28",
          "x30", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12",
          "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25",
          "v26", "v27", "v28", "v29", "v30", "v31", "memory", "cc");
    return next;
#else
#error "The emulator runs only on x86-64 and 64-bit Arm processors."
#endif
}
/* clang-format on */

#endif
