/* A second check of a point, on its operation's test inputs. docs/checking.md says why. */
#pragma once

#include "worker/stopwatch.h"

/* Applies the stopwatch's task to the test inputs, if the operation has any, and makes `result`
 * wrong if it fails there. `tally` is from the first check and `call` from the first application.
 *
 * The task is left unbound, and the stopwatch's arrays may hold the test inputs afterwards. Returns
 * FALSE if the code could not be run. */
gboolean gx_retest(const GxStopwatch *stopwatch, const GxJob *job, const GxCall *call,
                   const GxTally *tally, GxResult *result, GError **error);
