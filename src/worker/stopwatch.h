/* Times a point whose first run has been checked. docs/measuring.md has the method. */
#pragma once

#include "core/plan.h"
#include "worker/arrays.h"
#include "worker/interval.h"
#include "worker/task.h"

/* A loaded variant together with the arrays and the limits that it runs with. */
typedef struct {
    GxBackend *backend;
    GxSettings settings;
    gboolean warm_cache, traps;
    GxArrays *arrays;
    double upload_ms, download_ms; /* for these arrays; NAN until measured */
    GxTask *task;                  /* bound to the arrays */
    const GxPoint *point;          /* the point that the variant is bound for */
} GxStopwatch;

/* Starts a timeout that is long enough for so many runs, or with 0 cancels it. The process ends if
 * the timeout runs out. */
void gx_stopwatch_set_alarm(const GxStopwatch *stopwatch, guint64 applications);

/* Runs the variant once, waits for it, and sets `ms` to the time on the host's clock. Past the
 * timeout, the process ends. */
gboolean gx_stopwatch_apply(GxStopwatch *stopwatch, double *ms, GError **error);

/* The same, but as a sample that tells how much other programs delayed the run. */
gboolean gx_stopwatch_sample(GxStopwatch *stopwatch, GxSample *sample, GError **error);

/* The same, after first undoing whatever user code has changed in place. */
gboolean gx_stopwatch_sample_again(GxStopwatch *stopwatch, GxSample *sample, GError **error);

/* Binds the variant to `call`, and adds the time that this takes to `ready`. */
gboolean gx_stopwatch_bind(GxStopwatch *stopwatch, const GxCall *call, GxSample *ready,
                           GError **error);

/* Fills in the result's compute time, copy times and timeline, or marks it as busy if no usable
 * sample can be had. `first` is the run that was checked. `cost_ms` is what one sample is expected
 * to take, and is set to the median or, without one, to a low estimate. */
gboolean gx_stopwatch_time(GxStopwatch *stopwatch, GxResult *result, const GxSample *first,
                           double *cost_ms, GError **error);
