/* Has the sandboxed worker count what a point's kernels do. */
#pragma once

#include "common/estimate/workload.h"
#include "runner/protocol/point-message.h"

/* Returns a new workload, or NULL with an error that says why there is none. `code` was compiled
 * for GX_COMPILE_COUNT. */
GxWorkload *gx_count_point(const GxRequest *request, const GxPoint *point,
                           const GxCompiledCode *code, GError **error);
