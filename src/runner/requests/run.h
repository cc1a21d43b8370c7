/* One `run` request, from its plan to its last result. */
#pragma once

#include "runner/workers/worker-pool.h"

/* Sends the points' messages to `client`. A refused request, or a cancellation, is the error. */
gboolean gx_run(GxMessage *request, GxWorkerPool *pool, GxChannel *client,
                GCancellable *cancellable, GError **error);
