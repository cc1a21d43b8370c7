/* Runs a loaded variant on its arrays, within the timeout, and times that on the host's clock. */
#pragma once

#include "common/plan/plan.h"
#include "worker/clock/host-timer.h"
#include "worker/execute/arrays.h"
#include "worker/execute/loaded-variant.h"

/* The worker sets the first three members for each job. Whatever runs a point starts from a copy of
 * that `base`, and sets the others. */
typedef struct {
    GxBackend *backend;
    const GxJob *job;
    GxRunSettings settings;

    const GxPoint *point;
    GxLoadedVariant *loaded;
    GxArrays *arrays;
    double upload_ms, download_ms; /* for these arrays; NAN until measured */
} GxExecutor;

/* Sets `loaded` to the point's variant. Takes ownership of `code`, which may be NULL. Loading runs
 * the constructors of a user's variables, within the timeout. */
gboolean gx_executor_load(GxExecutor *executor, GxCompiledCode *code, GError **error);

/* Sets `arrays` to new ones for `point`. */
gboolean gx_executor_allocate(GxExecutor *executor, const GxPoint *point, GError **error);

/* Frees the loaded variant and the arrays. */
void gx_executor_clear(GxExecutor *executor);

/* Binds the variant to `call`, and adds the time that this takes to `ready`. */
gboolean gx_executor_bind(GxExecutor *executor, const GxInvocation *call, GxSample *ready,
                          GError **error);

/* Starts a timeout that is long enough for so many runs, or with 0 cancels it. The process ends if
 * the timeout runs out. */
void gx_executor_set_timeout(const GxExecutor *executor, guint64 runs);

/* Runs the variant so many times, without a timeout and without waiting for a GPU. */
gboolean gx_executor_queue(const GxExecutor *executor, guint64 runs, GError **error);

/* Runs the variant so many times and waits for it. Past the timeout, the process ends. `sample` is
 * set to the time of all the runs. */
gboolean gx_executor_run(const GxExecutor *executor, guint64 runs, GxSample *sample,
                         GError **error);

/* The same for one run, without a GxHostTimer, so that the caller may have one running. */
gboolean gx_executor_run_untimed(const GxExecutor *executor, GError **error);

/* Undoes whatever user code has changed in place, so that the next run has the same inputs. */
gboolean gx_executor_reset(const GxExecutor *executor, GError **error);

/* Resets, and then runs the variant once. */
gboolean gx_executor_run_again(const GxExecutor *executor, GxSample *sample, GError **error);

/* Brings the output, the guard zones and a user's device variables to the host's arrays. */
gboolean gx_executor_download(const GxExecutor *executor, GError **error);
