/* Has the sandboxed worker trace a point: for an `inspect` request, or as part of a run. */
#pragma once

#include "common/inspection/inspection.h"
#include "runner/protocol/point-message.h"

/* Returns the worker's "inspection" message, which the caller frees. `code` was compiled for
 * GX_COMPILE_TRACE.
 *
 * `options` is NULL for the inspection that is part of a run. The client then gets no progress, the
 * run's worker keeps its arrays, and only the tracer's limit on steps applies, not the timeout. */
GxMessage *gx_inspect_point(const GxRequest *request, const GxPoint *point,
                            const GxCompiledCode *code, const GxTraceOptions *options,
                            GError **error);
