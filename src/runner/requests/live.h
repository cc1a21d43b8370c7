/* One `live` request: its controls, and the frames that they lead to. */
#pragma once

#include "runner/workers/worker-pool.h"

/* Takes GxMessages from `controls` until it is cancelled or fails, which is the error. */
void gx_live_serve(GxMessage *request, GAsyncQueue *controls, GxWorkerPool *pool, GxChannel *client,
                   GCancellable *cancellable, GError **error);
