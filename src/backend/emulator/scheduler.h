/* Runs one block at a time on one core, a fiber for each thread, switching where they wait. */
#pragma once

#include "backend/emulator/abi.h"

#include <glib.h>

#define GX_SCHEDULER_MAX_THREADS 1024

typedef struct GxScheduler GxScheduler;

GxScheduler *gx_scheduler_new(gboolean guard_stacks);
void gx_scheduler_free(GxScheduler *scheduler);

/* Fails when the block's threads wait for each other in a way that can never end. */
gboolean gx_scheduler_run(GxScheduler *scheduler, const GxBlockState *block, GxRunThread run,
                          GError **error);
