/* Many kernels give their work only to the first blocks of the grid, or to its very first thread. A
 * sample from all over the grid would miss that. */
#pragma once

#include "engine/counter/thread-logs.h"

/* Runs a block, and sets `work` to about the mean number of instructions of its warps. An
 * access to global memory counts as many. */
gboolean gx_busy_corner_probe(GxThreadLogs *logs, const GxCountedCode *code,
                              const GxShape *position, guint threads, double *work, GError **error);

/* Shrinks `grid`, along each axis, to the blocks from the first one on that do more than this work.
 */
gboolean gx_busy_corner_find(GxThreadLogs *logs, const GxCountedCode *code, guint threads,
                             double idle_work, GxShape *grid, GError **error);
