/* Goes through the logs of a block's threads as a GPU would run them: the lanes of a warp together
 * wherever they are at the same place, and the warps in turn, one stretch of code at a time. */
#pragma once

#include "engine/counter/critical-path.h"
#include "engine/counter/request-costs.h"

/* What the blocks of one launch are added to. The caller owns all of it. */
typedef struct {
    const GxCountedCode *code;
    guint threads;
    GxWorkTotals totals;
    GxBlockFootprint *footprint;
    GxAtomicContention *contention;
    GxRequestCosts *costs;
    GxCriticalPath *path;
} GxBlockReplay;

GxBlockReplay gx_block_replay_new(const GxCountedKernel *kernel, guint threads);
void gx_block_replay_clear(GxBlockReplay *replay);

typedef struct {
    double work, busiest_warp_work; /* in instructions, roughly */
    double path_cycles;
} GxReplayedBlock;

/* Adds the block that was last run. */
GxReplayedBlock gx_block_replay_add(GxBlockReplay *replay, const GxThreadLogs *logs);
