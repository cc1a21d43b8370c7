/* Runs one block at a time on one core.
 *
 * One fiber runs a block's threads in a plain loop. Only when one of them waits, at a barrier or a
 * warp operation, does each of the later ones get a fiber of its own. From then on the block runs
 * in rounds: each thread that is ready runs up to its next wait (see thread-state.h), and then the
 * scheduler ends the waits that are complete. */
#pragma once

#include "engine/emulator/abi.h"
#include "engine/emulator/context.h"
#include "engine/emulator/thread-state.h"

#include <glib.h>

#define GX_SCHEDULER_MAX_THREADS 1024

typedef struct GxScheduler GxScheduler;

GxScheduler *gx_scheduler_new(gboolean guard_stacks);
void gx_scheduler_free(GxScheduler *scheduler);

/* Call this before the first block of a launch, and after a block that has not finished. Only the
 * index of `block` is ignored. */
void gx_scheduler_prepare(GxScheduler *scheduler, const GxBlockState *block, GxRunThreads run);

/* How a block's threads start. */
typedef enum {
    GX_START_FASTEST,    /* in a plain loop, unless the previous block had to wait */
    GX_START_ONE_BY_ONE, /* the same, but the scheduler always knows which thread is running */
    GX_START_ON_FIBERS,  /* each on its own fiber, so that none is ever moved */
} GxBlockStart;

typedef enum {
    GX_BLOCK_FINISHED,
    /* After these three, gx_scheduler_resume() goes on with the block. */
    GX_BLOCK_SPINS,          /* its threads seem to be waiting for another block */
    GX_BLOCK_WAITS_FOR_GRID, /* all its threads do */
    GX_BLOCK_HAS_NOTE,       /* threads are missing at a barrier, for the first time */
    GX_BLOCK_STUCK,          /* its threads wait for each other in a way that can never end */
    GX_BLOCK_NO_MEMORY,
    GX_BLOCK_ABANDONED, /* by gx_scheduler_abandon() */
} GxBlockStatus;

GxBlockStatus gx_scheduler_run(GxScheduler *scheduler, const unsigned index[3], GxBlockStart start);
GxBlockStatus gx_scheduler_resume(GxScheduler *scheduler);

/* The wait that a block has stopped at. */
typedef struct {
    char *message;     /* NULL if the block was abandoned, or rightly waits for the grid */
    gboolean is_fault; /* or else it is only worth a remark */
    unsigned thread;
    int line;         /* 0 unless it is a barrier */
    const void *code; /* within the wait */
} GxBlockNote;

/* Explains any status but GX_BLOCK_FINISHED and GX_BLOCK_SPINS. The caller frees the message. */
GxBlockNote gx_scheduler_explain(const GxScheduler *scheduler, GxBlockStatus status);

/* Adds all that the block needs, but for its shared memory, to `copies` (see memory-copies.h). The
 * scheduler is then free for another block of the launch. Restoring the copies brings this one
 * back. */
void gx_scheduler_set_aside(GxScheduler *scheduler, GByteArray *copies);

/* A signal handler may call the following functions too. */

const GxBlockState *gx_scheduler_block(const GxScheduler *scheduler);

/* Returns the number of the running thread, or GX_UNKNOWN_THREAD. */
unsigned gx_scheduler_running_thread(const GxScheduler *scheduler);

/* Returns how many barriers the block has passed. */
guint64 gx_scheduler_barriers_passed(const GxScheduler *scheduler);

/* Returns whether a thread is running, and not the scheduler or its caller. */
gboolean gx_scheduler_is_in_thread(const GxScheduler *scheduler);

/* Called by a running thread: stops the whole block where it is, and never returns. */
void gx_scheduler_abandon(GxScheduler *scheduler);
