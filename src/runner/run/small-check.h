/* Checks a user's kernel at a small size, in place of a size that is too large to emulate. That
 * cannot show that the kernel is right, but it finds most of those that deserve no estimate. */
#pragma once

#include "runner/run/attempt.h"

/* Returns the result at the small size, which the caller frees; or NULL if the point has no small
 * version, or the run was cancelled. The client is not told of it. */
GxResult *gx_small_check_run(GxRun *run, const GxPoint *point);
