/* Reads the registers of the code that a signal has interrupted, on x86-64 and 64-bit Arm. */
#pragma once

#include <glib.h>
#include <signal.h>

/* A fault this near the stack pointer is taken for a stack overflow. */
#define GX_FRAME_BYTES ((guintptr)1 << 16)

const void *gx_signal_instruction(const ucontext_t *context);
guintptr gx_signal_stack_pointer(const ucontext_t *context);

/* For SIGSEGV: returns whether the access was a write. */
gboolean gx_signal_is_write(const ucontext_t *context);
