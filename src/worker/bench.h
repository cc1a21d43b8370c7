/* Runs the points of one job: each is applied once, checked, and then timed. */
#pragma once

#include "backend/backend.h"
#include "core/channel.h"
#include "core/plan.h"
#include "core/result.h"

typedef struct GxBench GxBench;

/* Told of the output as soon as it exists, before the timing starts. */
typedef struct {
    void (*curve)(const GxCurve *curve, guint first_new, gpointer data);
    void (*arrays)(const GxPoint *point, void *const *arrays, gpointer data);
    /* Only those that a view can use, so not for every point. `busy_lanes` may be 0. */
    void (*previews)(const GPtrArray *previews, double busy_lanes, gpointer data);
    gpointer data;
} GxBenchListener;

GxBench *gx_bench_new(GxBackend *backend, GxJob *job, const GxSettings *settings,
                      const GxBenchListener *listener);
void gx_bench_free(GxBench *bench);

/* `request` is the runner's, with the point's device, its code and any witness's testimony.
 * `cost_ms` is the time of one application, from which the next size's is predicted. */
GxResult *gx_bench_run(GxBench *bench, const GxPoint *point, const GxMessage *request,
                       double *cost_ms, GError **error);

/* Gives back the arrays' memory, which another worker is about to need. */
void gx_bench_release(GxBench *bench);
