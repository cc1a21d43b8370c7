/* One application of a point's kernels, traced. */
#pragma once

#include "core/channel.h"
#include "core/plan.h"

/* Sends "progress" and then "inspection"; the latter even if the kernel ends this process. */
gboolean gx_worker_inspect(GxChannel *runner, const GxJob *job, const GxSettings *settings,
                           const GxMessage *request, GError **error);
