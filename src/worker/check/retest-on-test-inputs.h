/* Runs and checks a point again, on inputs where rounding cannot hide a missing term. On the job's
 * own inputs, such a mistake may stay within the error bound. */
#pragma once

#include "worker/execute/executor.h"

/* Runs the executor's variant on the operation's test inputs, if it has any, and marks `result` as
 * wrong if the variant fails there. `stats` is from the first check, and `call` from the first run.
 *
 * The variant is left unbound, and the executor's arrays may hold the test inputs afterwards.
 * Returns FALSE if the code could not be run. */
gboolean gx_retest(const GxExecutor *original, const GxInvocation *call, const GxErrorStats *stats,
                   GxResult *result, GError **error);
