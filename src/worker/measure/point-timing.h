/* Times a point whose first run has been checked. docs/user/measuring.md has the method. */
#pragma once

#include "common/plan/plan.h"
#include "worker/clock/host-timer.h"
#include "worker/execute/arrays.h"
#include "worker/execute/loaded-variant.h"

/* A loaded variant together with the arrays and the limits that it runs with. */
typedef struct {
    GxBackend *backend;
    GxRunSettings settings;
    gboolean warm_cache, traps;
    GxArrays *arrays;
    double upload_ms, download_ms; /* for these arrays; NAN until measured */
    GxLoadedVariant *loaded;       /* bound to the arrays */
    const GxPoint *point;          /* the point that the variant is bound for */
} GxExecutor;

/* Starts a timeout that is long enough for so many runs, or with 0 cancels it. The process ends if
 * the timeout runs out. */
void gx_executor_set_timeout(const GxExecutor *executor, guint64 runs);

/* Runs the variant once, waits for it, and sets `ms` to the time on the host's clock. Past the
 * timeout, the process ends. */
gboolean gx_executor_run_once(GxExecutor *executor, double *ms, GError **error);

/* The same, but as a sample that tells how much other programs delayed the run. */
gboolean gx_executor_sample(GxExecutor *executor, GxSample *sample, GError **error);

/* The same, after first undoing whatever user code has changed in place. */
gboolean gx_executor_sample_again(GxExecutor *executor, GxSample *sample, GError **error);

/* Binds the variant to `call`, and adds the time that this takes to `ready`. */
gboolean gx_executor_bind(GxExecutor *executor, const GxInvocation *call, GxSample *ready,
                          GError **error);

/* Fills in the result's compute time, copy times and timeline, or marks it as busy if no usable
 * sample can be had. `first` is the run that was checked. `cost_ms` is what one sample is expected
 * to take, and is set to the median or, without one, to a low estimate. */
gboolean gx_time_point(GxExecutor *executor, GxResult *result, const GxSample *first,
                       double *cost_ms, GError **error);
