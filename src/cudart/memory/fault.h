/* A fault of the processor, and the parts of its handling that depend on the kind of processor. */
#pragma once

#include <glib.h>
#include <signal.h>

typedef struct {
    int signal;
    ucontext_t *context;
    const guint8 *instruction;
    guintptr stack_pointer;
    /* For SIGSEGV and SIGBUS. The address is not known if it is misaligned, or no process's. */
    char *address;
    gboolean has_address, is_write;
} GxFault;

/* Takes a signal handler's arguments. */
GxFault gx_fault_read(const siginfo_t *info, void *context);

/* Returns whether an instruction that needs an aligned address has caused the fault. */
gboolean gx_fault_is_misaligned(const GxFault *fault);

/* Completes the integer division that has faulted, with the result that a GPU gives. Returns FALSE
 * if the instruction is no division. `is_by_zero` is FALSE if it only overflowed. */
gboolean gx_fault_finish_division(const GxFault *fault, gboolean *is_by_zero);

/* Sets whether the thread gets SIGTRAP after each instruction. Only x86-64 can do that. */
#ifdef __x86_64__
#define GX_FAULT_CAN_STEP TRUE
#else
#define GX_FAULT_CAN_STEP FALSE
#endif
void gx_fault_set_stepping(const GxFault *fault, gboolean is_stepping);
