/* The threads of a traced block. Each runs on a fiber, which the hooks in the compiled kernel
 * suspend before every access, branch and wait. lockstep-scheduler.h decides which thread goes
 * next. */
#pragma once

#include "engine/emulator/abi.h"
#include "engine/tracer/variable-overruns.h"

#define GX_MAX_FRAMES 65536

/* The value that a rerun puts in place of undefined values, for the sources from `first` up to
 * `end`. Sources are numbered: first the variables, and then the lines, for their shuffles. */
typedef struct {
    guint first, end;
    guint64 value;
} GxSubstitution;

/* One thread, and the event at which it has stopped. */
typedef struct {
    GxFiber *fiber;
    GxThreadStep step; /* what it is about to do */
    /* Where it counts as standing when the earliest lanes are chosen. A thread that has jumped back
     * counts as standing at the loop's end, so that it waits for the others. */
    guintptr order_pc;
    /* The last branch that it entered; and the one that it has just jumped back from, or 0. */
    guintptr branch, jumped_from;
    unsigned index[3];
    guint lost_frames; /* how many nested calls it is in that got no frame, since all were used */
    gboolean ran_to_end;

    GxWait wait; /* for GX_EVENT_WAIT */
    unsigned mask;
    unsigned long long value;
    GxWaitResult exchange;

    guint polls;        /* how many times in a row it has read a flag and found no change */
    guintptr polled[2]; /* the addresses of the last two flags that it read */
    gboolean has_bad_indices;
} GxThread;

typedef struct {
    GxBlockState block;
    unsigned long long values[GX_WARP][GX_WARP]; /* what each warp's lanes exchange */
    GxThread all[GX_MAX_THREADS];
    GxBadIndices bad_indices[GX_MAX_THREADS];
    GxOverrun ended_at[GX_MAX_THREADS]; /* for GX_EVENT_OVERRUN */
    GxCallFrame frames[GX_MAX_FRAMES];
    guint n_frames;
    GxThread *current;
    struct {
        guintptr from, to, end;
    } jump; /* a cache of the last backward jump that was looked up */
    GxRunThread run;
    const GxSymbols *symbols;
    GxTraceHooks *hooks;
    GxOverruns *overruns;
    GxSubstitution substitution;

    /* The running thread has paused only to have the step `deferred` checked, which is done on the
     * scheduler's stack and not on the thread's own. */
    gboolean has_deferred;
    GxThreadStep deferred;
    gboolean is_new_frame; /* the deferred work is to set up a function's local variables */
    /* The work that the threads have done between their stops, in units of one call of a hook. */
    guint64 work;
} GxThreads;

/* Installs the hooks. Only one may exist at a time, and the arguments must outlive it. */
GxThreads *gx_threads_new(const GxSymbols *symbols, GxTraceHooks *hooks, GxOverruns *overruns);
void gx_threads_free(GxThreads *threads);

/* Runs each thread of the block up to its first stop. Returns the number of threads, or 0 with
 * `error` set. */
guint gx_threads_start(GxThreads *threads, const GxBlockState *block, GxRunThread run,
                       GError **error);

/* Runs the thread up to its next stop. */
void gx_threads_resume(GxThreads *threads, GxThread *thread);

/* Returns less than 0 if `a` stands earlier in the code than `b`, 0 if both stand at the same
 * place, and otherwise more than 0. */
int gx_thread_compare(const GxThread *a, const GxThread *b);
