/* Finds the chain of dependent instructions that takes a block longest, if nothing else uses its
 * SM.
 *
 * A warp issues its instructions in order, but the compiler has moved the loads of a stretch of
 * straight code to its start. So an instruction here waits only for its operands, and for the start
 * of its stretch. A stretch ends at a branch or a barrier, once all its instructions have begun. */
#pragma once

#include "engine/counter/work-totals.h"

typedef struct GxCriticalPath GxCriticalPath;

GxCriticalPath *gx_critical_path_new(const GxCountedCode *code, guint warps);
void gx_critical_path_free(GxCriticalPath *path);

/* Makes the calls that follow concern this warp, and stand for `weight` executions each. */
void gx_critical_path_select(GxCriticalPath *path, guint warp, double weight);

/* These two add a site's access. The first returns when it begins, in typical cycles. `step` is
 * GX_NOTHING if it needs no instruction, or gives no result. */
double gx_critical_path_begin_access(GxCriticalPath *path, int site, gboolean is_shared);
void gx_critical_path_end_access(GxCriticalPath *path, int site, int step);

/* Adds the instructions that follow a site. */
void gx_critical_path_compute(GxCriticalPath *path, int site);

void gx_critical_path_end_stretch(GxCriticalPath *path);

/* Call it once all the warps have come to a barrier. */
void gx_critical_path_join(GxCriticalPath *path);

/* Adds the block's longest chain to the totals, returns its typical cycles, and starts afresh. */
double gx_critical_path_end_block(GxCriticalPath *path, GxWorkTotals *totals);
