/* The threads of a traced block, each on a fiber, and where each has stopped. */
#pragma once

#include "backend/emulator/abi.h"
#include "backend/emulator/fiber.h"
#include "inspect/symbols.h"

#define GX_MAX_THREADS (GX_WARP * GX_WARP)
#define GX_MAX_FRAMES 65536

/* A chain of calls. Threads that came by the same calls have the very same frame. */
typedef struct GxFrame GxFrame;

struct GxFrame {
    GxFrame *caller, *callees, *next;
    guintptr call;
    guint depth;
};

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
} GxThread;

typedef struct {
    GxBlockState block;
    unsigned long long values[GX_WARP][GX_WARP]; /* that each warp's lanes exchange */
    GxThread all[GX_MAX_THREADS];
    GxFrame frames[GX_MAX_FRAMES];
    guint n_frames;
    GxThread *current;
    struct {
        guintptr from, to, end;
    } jump; /* the last one back that was looked up */
    GxRunThread run;
    const GxSymbols *symbols;
    GxHooks *hooks;
} GxThreads;

GxThreads *gx_threads_new(const GxSymbols *symbols, GxHooks *hooks);
void gx_threads_free(GxThreads *threads);

/* Runs each thread of the block up to its first stop. Gives how many there are, or 0. */
guint gx_threads_start(GxThreads *threads, const GxBlockState *block, GxRunThread run,
                       GError **error);

/* Runs it up to its next. */
void gx_threads_resume(GxThreads *threads, GxThread *thread);

/* Below 0 if `a` stands earlier in the code than `b`, and 0 if at the same place. */
int gx_thread_compare(const GxThread *a, const GxThread *b);
