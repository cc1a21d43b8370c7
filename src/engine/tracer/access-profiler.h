/* Collects the memory statistics of the inspected launch into the inspection: the counts of each
 * source line, the requests that are kept to be drawn, and which thread accessed which elements. */
#pragma once

#include "engine/tracer/lane-access.h"

typedef struct GxAccessProfiler GxAccessProfiler;

/* The inspection must outlive the profiler. The options are copied. */
GxAccessProfiler *gx_access_profiler_new(GxInspection *inspection, const GxTraceOptions *options);
void gx_access_profiler_free(GxAccessProfiler *profiler);

void gx_access_profiler_begin_block(GxAccessProfiler *profiler, gint64 block);

/* `is_cut` says that the block got stuck or ran out of steps. */
void gx_access_profiler_end_block(GxAccessProfiler *profiler, gboolean is_cut);

/* Adds the request to its line's counts. A copy is kept if it is the costliest of its line and
 * kind, or if it belongs to the warp that the options choose. */
void gx_access_profiler_add_request(GxAccessProfiler *profiler, const GxMemoryRequest *request);

/* Records one thread's access of `bytes` to global memory. `pc` identifies the instruction. */
void gx_access_profiler_add_access(GxAccessProfiler *profiler, const GxLaneAccess *access,
                                   gsize bytes, guintptr pc);
