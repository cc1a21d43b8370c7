/* A thread of a block, as both the scheduler and the kernel see it. It is both C and C++, and
 * is part of the prelude, so it includes nothing: abi.h and context.h must come first.
 *
 * The scheduler links the threads that are ready into a chain, which ends with itself. A thread
 * that has to wait notes what it waits for, and switches straight to the next one. */
#ifndef GX_EMULATOR_THREAD_STATE_H
#define GX_EMULATOR_THREAD_STATE_H

/* More kinds of wait, besides those of GxWait. */
enum {
    /* A barrier at which no values are counted. */
    GX_WAIT_PLAIN_BARRIER = GX_WAIT_GRID + 1,
    /* For the lanes of its warp that are behind it. The mask says how far it is in the source. */
    GX_WAIT_TURN,
    /* The fiber has done its threads. The mask says how many reached the kernel's closing brace. */
    GX_WAIT_END,
};

/* It fills one cache line. */
struct __attribute__((aligned(64))) GxThreadState {
    GxContext context;
    GxThreadState *next;
    /* What it passes to a wait. The first thread of a block starts with its GxBlockState here. */
    unsigned long long value;
    union {
        unsigned long long wait; /* the kind in the high half, and the mask in the low half */
        GxWaitResult result;     /* once the wait has ended */
    };
    /* The thread to run. One that waits for the first time stores its own index here, and the
     * number of threads before it on this fiber that reached the closing brace. */
    unsigned short index[3];
    union {
        unsigned short runs_whole_block;
        unsigned short n_ran_to_end;
    };
};

/* Suspends a thread. Returns its state, which the scheduler may have moved meanwhile. */
static inline __attribute__((always_inline)) GxThreadState *
gx_thread_state_wait(GxThreadState *self, unsigned kind, unsigned mask)
{
    self->wait = (unsigned long long)kind << 32 | mask;
    return (GxThreadState *)gx_context_switch(&self->context, &self->next->context);
}

#endif
