/* Serves an "inspect" request: runs a point's kernels once on the tracer. */
#pragma once

#include "common/protocol/channel.h"
#include "worker/execute/executor.h"

/* Sends "progress" messages and then the "inspection", which is sent even if the kernel crashes
 * this process. Returns FALSE, having sent no inspection, if the point could not be run. */
gboolean gx_trace_point(const GxExecutor *base, GxChannel *runner, const GxMessage *request,
                        GError **error);
