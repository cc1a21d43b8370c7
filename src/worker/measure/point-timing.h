/* Times a point whose first run has been checked. docs/user/measuring.md has the method. */
#pragma once

#include "worker/execute/executor.h"

/* Fills in the result's compute time, copy times and timeline, or marks it as busy if no usable
 * sample can be had. `first` is the run that was checked. `cost_ms` is what one sample is expected
 * to take, and is set to the median or, without one, to a low estimate. */
gboolean gx_time_point(GxExecutor *executor, GxResult *result, const GxSample *first,
                       double *cost_ms, GError **error);
