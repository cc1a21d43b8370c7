/* Timing a point whose first application has been checked. docs/measuring.md has the method. */
#pragma once

#include "core/plan.h"
#include "worker/arrays.h"
#include "worker/task.h"

typedef struct {
    GxBackend *backend;
    GxSettings settings;
    gboolean warm_cache;
    GxArrays *arrays;
    double upload_ms, download_ms; /* for these arrays; NAN until measured */
    GxTask *task;                  /* bound to them */
} GxStopwatch;

/* One application from start to finish, on the host's clock. Past the timeout, the process ends. */
gboolean gx_stopwatch_apply(GxStopwatch *stopwatch, double *ms, GError **error);

/* Fills in the result's compute time, copies and timeline. */
gboolean gx_stopwatch_time(GxStopwatch *stopwatch, GxResult *result, double first_run_ms,
                           GError **error);
