/* A chain of calls. Threads that came by the same calls have the very same frame. */
#pragma once

#include "inspect/variables.h"

typedef struct GxFrame GxFrame;

struct GxFrame {
    GxFrame *caller, *callees, *next;
    guintptr call, entry; /* an instruction in the caller, and one at the callee's start */
    guint number, depth;

    /* Set at the first call. The bases count from the top of the stack, and so are negative, and
     * the same for every thread. */
    gboolean is_known;
    const GxFunction *function; /* or NULL */
    gintptr bases[GX_N_STACK_BASES];
};

/* Where a local variable of the frame's function lies in the stack that ends at `top`. */
static inline guintptr gx_frame_locate(const GxFrame *frame, const GxDeclaration *local,
                                       guintptr top)
{
    return top + frame->bases[local->base] + local->offset;
}
