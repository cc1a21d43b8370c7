/* Benchmarks the points of one job: each is run once, checked, and then timed. Loaded code and
 * arrays are kept from one point to the next. */
#pragma once

#include "common/protocol/channel.h"
#include "worker/execute/executor.h"

typedef struct GxBenchmark GxBenchmark;

/* Copies `base`, whose job must outlive the benchmark. Outputs are sent to `runner`. `job_body` is
 * the body of the runner's "job" message, to which it takes a reference. */
GxBenchmark *gx_benchmark_new(const GxExecutor *base, GxChannel *runner, JsonObject *job_body);
void gx_benchmark_free(GxBenchmark *bench);

/* Returns a new result, or NULL if the point could not be run. `request` is the runner's message,
 * with the point's device, its compiled code and any reference output. `cost_ms` is set to the time
 * of one run, from which the runner predicts the next size's. */
GxResult *gx_benchmark_run(GxBenchmark *bench, const GxPoint *point, const GxMessage *request,
                           double *cost_ms, GError **error);

/* Frees the arrays, because another worker is about to need the memory. */
void gx_benchmark_free_arrays(GxBenchmark *bench);
