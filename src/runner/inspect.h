/* One `inspect` request: a point traced in the confined worker, and then compiled for its card. */
#pragma once

#include "runner/pool.h"

gboolean gx_inspect_serve(const GxMessage *request, GxPool *pool, GxChannel *client,
                          GCancellable *cancellable, GError **error);
