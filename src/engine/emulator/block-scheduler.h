/* Runs one block at a time on one core. Each thread has a fiber, and the scheduler switches between
 * them wherever a thread waits at a barrier or a warp operation. */
#pragma once

#include "engine/emulator/abi.h"

#include <glib.h>

#define GX_SCHEDULER_MAX_THREADS 1024

typedef struct GxScheduler GxScheduler;

GxScheduler *gx_scheduler_new(gboolean guard_stacks);
void gx_scheduler_free(GxScheduler *scheduler);

/* Runs a block to its end. Fails if its threads wait for each other in a way that can never end.
 *
 * `remark` is NULL for built-in code. For user code it is set, once, if threads return before a
 * barrier. The barriers of user code are also checked against CUDA's rules, and a thread that
 * breaks them, or is stuck, raises SIGTRAP. */
gboolean gx_scheduler_run(GxScheduler *scheduler, const GxBlockState *block, GxRunThread run,
                          char **remark, GError **error);

/* Called on a thread's fiber: ends that thread where it is, and never returns. */
void gx_scheduler_end_thread(GxScheduler *scheduler);

/* What the emulator is doing on this core, for the crash handler. */
typedef struct {
    const GxBlockState *block; /* or NULL */
    char *error;               /* why the scheduler raised SIGTRAP */
} GxCurrentBlock;

extern _Thread_local GxCurrentBlock gx_current_block;
