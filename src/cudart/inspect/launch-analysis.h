/* Runs a snapshot's launch on the counter or on the tracer. The question's blob is a module that
 * was compiled for that, and its `entry` is the kernel's symbol there. */
#pragma once

#include "cudart/inspect/snapshot-question.h"

/* Sends "counts", with the members of a GxLaunchCounts. */
gboolean gx_launch_analysis_count(GxSnapshotQuestion *question, GError **error);

/* Sends an "inspection", after "progress" if all blocks are traced. The question has the members of
 * GxTraceOptions, and `brief_share` as in GxTracerSettings. */
gboolean gx_launch_analysis_trace(GxSnapshotQuestion *question, GError **error);
