/* Timing a point whose first application has been checked. docs/measuring.md has the method. */
#pragma once

#include "core/plan.h"
#include "worker/arrays.h"
#include "worker/task.h"

typedef struct {
    GxBackend *backend;
    GxSettings settings;
    gboolean warm_cache, traps;
    GxArrays *arrays;
    double upload_ms, download_ms; /* for these arrays; NAN until measured */
    GxTask *task;                  /* bound to them */
    const GxPoint *point;          /* that the task is bound for */
} GxStopwatch;

/* Ends the process unless it is called again within the timeout of so many applications. With 0, it
 * only calls that off. */
void gx_stopwatch_set_alarm(const GxStopwatch *stopwatch, guint64 applications);

/* One application from start to finish, on the host's clock. Past the timeout, the process ends. */
gboolean gx_stopwatch_apply(GxStopwatch *stopwatch, double *ms, GError **error);

/* The same, once whatever a user's code has changed in place is undone. */
gboolean gx_stopwatch_apply_again(GxStopwatch *stopwatch, double *ms, GError **error);

/* Fills in the result's compute time, copies and timeline. */
gboolean gx_stopwatch_time(GxStopwatch *stopwatch, GxResult *result, double first_run_ms,
                           GError **error);
