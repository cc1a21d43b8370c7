/* Counts one launch from a sample of its blocks. Its limits are in events and not in time, so the
 * result is the same on every computer. */
#pragma once

#include "engine/counter/thread-logs.h"

/* `share` is this launch's part of the effort for a whole variant, from 0 to 1. Returns new counts
 * with all but `shared_bytes` set, or NULL with an error that says why there are none. */
GxLaunchCounts *gx_sample_launch(const GxCountedKernel *kernel, const GxLaunch *launch,
                                 double share, GError **error);
