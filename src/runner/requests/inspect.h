/* Tracing a point in the confined worker. */
#pragma once

#include "engine/operation/compiled-code.h"
#include "runner/workers/worker-pool.h"

/* Serves one `inspect` request: the point is traced, and then compiled for its card. */
gboolean gx_inspect_serve(const GxMessage *request, GxWorkerPool *pool, GxChannel *client,
                          GCancellable *cancellable, GError **error);

/* Traces the point with `code`, which was compiled for GX_COMPILE_TRACE, in a worker that has its
 * job. Returns the worker's "inspection" message. The job's timeout does not apply, as the tracing
 * has a limit on its steps. */
GxMessage *gx_inspect_point(GxWorkerProcess *worker, const GxPoint *point,
                            const GxCompiledCode *code, GCancellable *cancellable, GError **error);

/* Shortens the message of a GX_ERROR_COMPILE to the compiler's first error. `error` may be NULL. */
void gx_inspect_keep_first_error(GError *error);
