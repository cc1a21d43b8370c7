/* Timing a point whose first application has been checked. docs/measuring.md has the method. */
#pragma once

#include "core/plan.h"
#include "worker/arrays.h"
#include "worker/interval.h"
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

/* The same, as a sample that tells how much other programs delayed it. */
gboolean gx_stopwatch_sample(GxStopwatch *stopwatch, GxSample *sample, GError **error);

/* The same, once whatever a user's code has changed in place is undone. */
gboolean gx_stopwatch_sample_again(GxStopwatch *stopwatch, GxSample *sample, GError **error);

/* Binds the task to `call`, and adds the time that this takes to `ready`. */
gboolean gx_stopwatch_bind(GxStopwatch *stopwatch, const GxCall *call, GxSample *ready,
                           GError **error);

/* Fills in the result's compute time, copies and timeline, or marks it as busy where no usable
 * sample can be had. `first` is the application that was checked. `cost_ms` is what one sample is
 * expected to take, and is set to the median or, without one, to a low estimate. */
gboolean gx_stopwatch_time(GxStopwatch *stopwatch, GxResult *result, const GxSample *first,
                           double *cost_ms, GError **error);
