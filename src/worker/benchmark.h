/* Benchmarks the points of one job: each is run once, checked, and then timed. Loaded code and
 * arrays are kept from one point to the next. */
#pragma once

#include "common/plan/plan.h"
#include "common/protocol/channel.h"
#include "common/result/result.h"
#include "engine/backend/backend.h"

typedef struct GxBenchmark GxBenchmark;

/* Callbacks that receive a point's output as soon as it exists, before the timing starts. */
typedef struct {
    void (*curve)(const GxCurve *curve, guint first_new, gpointer data);
    void (*arrays)(const GxPoint *point, void *const *arrays, gpointer data);
    /* Called only for points whose previews a view can use. `busy_lanes` may be 0. */
    void (*previews)(const GPtrArray *previews, double busy_lanes, gpointer data);
    gpointer data;
} GxBenchmarkListener;

/* Takes a reference to `job`, and copies the settings and the listener. */
GxBenchmark *gx_benchmark_new(GxBackend *backend, GxJob *job, const GxRunSettings *settings,
                              const GxBenchmarkListener *listener);
void gx_benchmark_free(GxBenchmark *bench);

/* Returns a new result, or NULL if the point could not be run. `request` is the runner's message,
 * with the point's device, its compiled code and any reference output. `cost_ms` is set to the time
 * of one run, from which the runner predicts the next size's. */
GxResult *gx_benchmark_run(GxBenchmark *bench, const GxPoint *point, const GxMessage *request,
                           double *cost_ms, GError **error);

/* Frees the arrays, because another worker is about to need the memory. */
void gx_benchmark_free_arrays(GxBenchmark *bench);
