/* A second check of a point, on its operation's test inputs. docs/user/checking.md says why. */
#pragma once

#include "worker/execute/executor.h"

/* Runs the executor's variant on the operation's test inputs, if it has any, and marks `result` as
 * wrong if the variant fails there. `stats` is from the first check, and `call` from the first run.
 *
 * The variant is left unbound, and the executor's arrays may hold the test inputs afterwards.
 * Returns FALSE if the code could not be run. */
gboolean gx_retest(const GxExecutor *original, const GxInvocation *call, const GxErrorStats *stats,
                   GxResult *result, GError **error);
