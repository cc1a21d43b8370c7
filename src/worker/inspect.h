/* Serves an "inspect" request: runs a point's kernels once on the tracer. */
#pragma once

#include "core/channel.h"
#include "core/plan.h"

/* Sends "progress" messages and then the "inspection", which is sent even if the kernel crashes
 * this process. Returns FALSE, having sent no inspection, if the point could not be run. */
gboolean gx_worker_inspect(GxChannel *runner, const GxJob *job, const GxSettings *settings,
                           const GxMessage *request, GError **error);
