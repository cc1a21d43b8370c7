/* Measures the units of an SM that are not for arithmetic, with kernels/calibration/sm.cu. */
#include "common/device/warp.h"
#include "worker/calibrate/measurements.h"

#include <math.h>

#define STEPS 32 /* as in sm.cu */
#define TEXTURE_PITCH 512

static double measure_rate(GxMicroBenchmark *self, const char *kernel, guint32 stride)
{
    return gx_probe_rate_cycles(self, (GxProbe){kernel, .first = stride}, STEPS);
}

static double measure_latency(GxMicroBenchmark *self, const char *kernel, guint threads)
{
    return gx_probe_latency_cycles(self, (GxProbe){kernel}, STEPS, threads);
}

static double measure_texture(GxMicroBenchmark *self)
{
    GxBackend *backend = self->backend;
    GxTexture image = {.memory = self->array,
                       .width = GX_WARP,
                       .height = STEPS,
                       .channels = 1,
                       .pitch = TEXTURE_PITCH};
    guint64 texture = self->error ? 0 : backend->bind_texture(backend, &image, &self->error);
    if (!texture)
        return NAN;
    GxProbe probe = {"load_texture", .data = GSIZE_TO_POINTER(texture)};
    double cycles = gx_probe_rate_cycles(self, probe, STEPS);
    backend->release_texture(backend, texture);
    return cycles;
}

void gx_measure_sm(GxMicroBenchmark *self)
{
    GxCardRates *rates = &self->rates;
    rates->l1_request_cycles = measure_rate(self, "load_from_l1", 1);
    rates->l1_line_cycles = measure_rate(self, "load_from_l1", GX_WARP + 1) / GX_WARP;
    rates->wavefront_cycles = measure_rate(self, "load_shared", 1);
    rates->conflict_cycles = measure_rate(self, "load_shared", GX_WARP) / GX_WARP;
    rates->shuffle_cycles = measure_rate(self, "shuffle_down", 0);
    rates->texture_cycles = measure_texture(self);
    rates->constant_cycles = measure_rate(self, "load_constant", 0) / GX_WARP;
    rates->barrier_cycles = measure_rate(self, "barrier", 0);
    rates->shared_atomic_cycles = measure_rate(self, "add_shared_integers", 0);
    rates->shared_float_atomic_cycles = measure_rate(self, "add_shared_floats", 0);

    rates->shared_latency_cycles = measure_latency(self, "follow_shared", GX_WARP);
    rates->shuffle_latency_cycles = measure_latency(self, "shuffle_down", GX_WARP);
    rates->barrier_latency_cycles = measure_latency(self, "barrier", GX_PROBE_THREADS);
}
