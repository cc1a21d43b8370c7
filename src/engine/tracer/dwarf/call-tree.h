/* A node in the tree of calls that a kernel makes. Threads that reached a function through the same
 * calls share one frame, so frames can be compared by address. */
#pragma once

#include "engine/tracer/dwarf/variables.h"

typedef struct GxCallFrame GxCallFrame;

struct GxCallFrame {
    /* `callees` is the first child, and `next` the next sibling. */
    GxCallFrame *caller, *callees, *next;
    guintptr call, entry; /* an instruction in the caller, and one at the callee's start */
    guint number, depth;

    /* These are set at the first call. The bases are offsets from the top of a thread's stack, so
     * they are negative, and the same for every thread. */
    gboolean is_known;
    const GxFunctionInfo *function; /* or NULL */
    gintptr bases[GX_N_STACK_BASES];
};

/* Returns the address of a local variable of the frame's function, in the stack that ends at
 * `top`. */
static inline guintptr gx_call_frame_locate(const GxCallFrame *frame, const GxVariableInfo *local,
                                            guintptr top)
{
    return top + frame->bases[local->base] + local->offset;
}
