/* Runs one block at a time on one core, a fiber for each thread, switching where they wait. */
#pragma once

#include "backend/emulator/abi.h"

#include <glib.h>

#define GX_SCHEDULER_MAX_THREADS 1024

typedef struct GxScheduler GxScheduler;

GxScheduler *gx_scheduler_new(gboolean guard_stacks);
void gx_scheduler_free(GxScheduler *scheduler);

/* Fails when the block's threads wait for each other in a way that can never end.
 *
 * A user's code has a `remark` to be set, once, if threads return before a barrier. Its barriers
 * are held to the rules too, and a thread that breaks them, or is stuck, raises SIGTRAP. */
gboolean gx_scheduler_run(GxScheduler *scheduler, const GxBlockState *block, GxRunThread run,
                          char **remark, GError **error);

/* For a signal's handler: what the emulator is doing on this core. */
typedef struct {
    const GxBlockState *block; /* or NULL */
    char *complaint;           /* why it raised SIGTRAP */
} GxWhereabouts;

extern _Thread_local GxWhereabouts gx_whereabouts;
