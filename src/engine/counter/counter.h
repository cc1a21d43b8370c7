/* The counter: a back end that finds out what a variant's launches do, for the performance model.
 * It runs only a few blocks of each, and cuts long loops short, so its arrays never hold a result.
 * Its modules must be compiled for GX_COMPILE_COUNT.
 *
 * code/counted-code.h says beforehand which GPU instructions each part of the code stands for.
 * launch-sampling.h chooses the blocks, with thread-survey.h and busy-corner.h. thread-logs.h runs
 * a block's threads, and logs where each goes, with loop-shortening.h. block-replay.h then joins
 * the logs into warps, and passes their steps to request-costs.h, block-footprint.h,
 * atomic-contention.h and critical-path.h. The sums are kept in work-totals.h. */
#pragma once

#include "common/estimate/workload.h"
#include "engine/backend/backend.h"
#include "engine/tracer/memory/memory-map.h"

typedef struct GxCounter GxCounter;

GxCounter *gx_counter_new(void);

/* Returns the counter as a back end, whose `close` frees the counter. */
GxBackend *gx_counter_backend(GxCounter *counter);

/* Returns the counter's memory, to which the caller adds the arrays. */
GxMemoryMap *gx_counter_memory(GxCounter *counter);

/* Run the variant twice, and call this in between. The first run only lists the launches, so that
 * the counter can divide its effort among them. With `has_equal_steps`, launches of one kernel and
 * shape are known to be steps in time, and only a few are counted. */
void gx_counter_start(GxCounter *counter, gboolean has_equal_steps);

/* The workload belongs to the counter. */
const GxWorkload *gx_counter_workload(const GxCounter *counter);
