/* The threads of a traced block, each on a fiber, and where each has stopped. */
#pragma once

#include "backend/emulator/abi.h"
#include "inspect/overruns.h"

#define GX_MAX_THREADS (GX_WARP * GX_WARP)
#define GX_MAX_FRAMES 65536

/* What a rerun puts in place of undefined values. Their sources are numbered: first the variables,
 * and then the lines that have shuffles. */
typedef struct {
    guint first, end;
    guint64 value;
} GxSubstitution;

typedef struct {
    GxFiber *fiber;
    GxFrame *frame;
    guintptr place; /* in that frame */
    /* Its place in the order. One that has jumped back waits at the loop's end for the others. */
    guintptr rank;
    guintptr branch, jumped_from; /* the last branch that it began; and before a jump back, or 0 */
    GxEvent event;
    guintptr address;
    gsize bytes;
    unsigned index[3];
    guint lost_frames; /* calls that there was no frame for */
    gboolean ran_to_end;

    GxWait wait; /* for GX_EVENT_WAIT */
    unsigned mask;
    unsigned long long value;
    GxExchange exchange;

    guint polls; /* looks in a row at a flag */
    guintptr polled[2];
    gboolean has_bad_indices;
} GxThread;

typedef struct {
    GxBlockState block;
    unsigned long long values[GX_WARP][GX_WARP]; /* that each warp's lanes exchange */
    GxThread all[GX_MAX_THREADS];
    GxBadIndices bad_indices[GX_MAX_THREADS];
    GxOverrun ended_at[GX_MAX_THREADS]; /* for GX_EVENT_OVERRUN */
    GxFrame frames[GX_MAX_FRAMES];
    guint n_frames;
    GxThread *current;
    struct {
        guintptr from, to, end;
    } jump; /* the last one back that was looked up */
    GxRunThread run;
    const GxSymbols *symbols;
    GxHooks *hooks;
    GxOverruns *overruns;
    GxSubstitution substitution;

    /* The running thread has paused only to have this step looked at, off its own stack. */
    gboolean has_question;
    GxStep question;
    gboolean is_new_frame; /* the question is only to begin the function */
    /* What the threads have done between their stops, in units of one call of a hook. */
    guint64 work;
} GxThreads;

GxThreads *gx_threads_new(const GxSymbols *symbols, GxHooks *hooks, GxOverruns *overruns);
void gx_threads_free(GxThreads *threads);

/* Runs each thread of the block up to its first stop. Gives how many there are, or 0. */
guint gx_threads_start(GxThreads *threads, const GxBlockState *block, GxRunThread run,
                       GError **error);

/* Runs it up to its next. */
void gx_threads_resume(GxThreads *threads, GxThread *thread);

/* Below 0 if `a` stands earlier in the code than `b`, and 0 if at the same place. */
int gx_thread_compare(const GxThread *a, const GxThread *b);
