#include "common/estimate/stream-model.h"

#include "common/estimate/bus-model.h"

#include <math.h>

#define N_PHASES (GX_PHASE_DOWNLOAD + 1)

typedef struct {
    const GxWorkload *workload;
    const double *device_ms;
    const GxCardRates *rates;
    GxMemory memory;
    gboolean is_staged; /* the host copies through a buffer, and so waits for each copy */
    gboolean is_duplex; /* an upload and a download can run at the same time */
    double busy_ms[N_PHASES], slowdown[N_PHASES];

    /* When the host, each engine and each stream are free again. */
    double host_ms, engine_ms[N_PHASES], stream_ms[GX_MAX_SPANS + 1];
    double calls, end_ms;
} Schedule;

static GxPhase phase_of(const GxWorkloadStep *step)
{
    if (step->kind == GX_STEP_UPLOAD)
        return GX_PHASE_UPLOAD;
    return step->kind == GX_STEP_DOWNLOAD ? GX_PHASE_DOWNLOAD : GX_PHASE_KERNEL;
}

static double step_ms(const Schedule *self, const GxWorkloadStep *step)
{
    if (phase_of(step) == GX_PHASE_KERNEL)
        return self->device_ms[step - &g_array_index(self->workload->steps, GxWorkloadStep, 0)];
    return gx_bus_model_copy_ms(self->rates, self->memory, phase_of(step), step->bytes);
}

/* Together, the two directions are slower than the sum of their rates. Each is slowed for the share
 * of its time in which the other is busy too. */
static void share_the_bus(Schedule *self)
{
    GX_FOR_ALL (const GxWorkloadStep, step, self->workload->steps)
        self->busy_ms[phase_of(step)] += (double)step->times * step_ms(self, step);
    double both_ms = fmin(self->busy_ms[GX_PHASE_UPLOAD], self->busy_ms[GX_PHASE_DOWNLOAD]);
    double excess = gx_bus_model_duplex_excess(self->rates);
    for (GxPhase phase = 0; phase < N_PHASES; phase++) {
        gboolean is_slowed = self->is_duplex && phase != GX_PHASE_KERNEL && both_ms > 0;
        self->slowdown[phase] = is_slowed ? 1 + excess * both_ms / self->busy_ms[phase] : 1;
        self->busy_ms[phase] *= self->slowdown[phase];
    }
}

/* A command starts once the host has queued it, and its stream and its engine are free. */
static GxSpan queue_command(Schedule *self, const GxWorkloadStep *step)
{
    GxSpan span = {.phase = phase_of(step), .stream = (guint)MIN(step->stream, GX_MAX_SPANS)};
    gboolean is_copy = span.phase != GX_PHASE_KERNEL;
    double *engine_ms =
        &self->engine_ms[is_copy && !self->is_duplex ? GX_PHASE_UPLOAD : span.phase];
    self->calls++;
    self->host_ms += self->rates->launch_call_us / 1000;
    span.start_ms = fmax(self->host_ms, fmax(*engine_ms, self->stream_ms[span.stream]));
    span.end_ms = span.start_ms + self->rates->next_launch_us / 1000 +
                  self->slowdown[span.phase] * step_ms(self, step);
    *engine_ms = self->stream_ms[span.stream] = span.end_ms;
    if (is_copy && self->is_staged)
        self->host_ms = span.end_ms;
    self->end_ms = fmax(self->end_ms, span.end_ms);
    return span;
}

/* Queues one invocation, and returns when all that is queued will have ended. If `estimate` is not
 * NULL, it gets the timeline, under the same conditions as a measured result. */
static double queue_invocation(Schedule *self, GxEstimate *estimate)
{
    guint count = 0;
    gboolean has_streams = FALSE;
    GX_FOR_ALL (const GxWorkloadStep, step, self->workload->steps) {
        has_streams |= step->stream > 0;
        for (gint64 i = 0; i < step->times; i++, count++) {
            GxSpan span = queue_command(self, step);
            if (estimate && count < GX_MAX_SPANS)
                estimate->timeline[count] = span;
        }
    }
    if (estimate)
        estimate->n_spans = has_streams && count <= GX_MAX_SPANS ? count : 0;
    return self->end_ms;
}

void gx_stream_model_schedule(GxEstimate *estimate, const GxWorkload *workload,
                              const double *device_ms, const GxPoint *point, const GxDevice *device,
                              const GxCardRates *rates)
{
    Schedule self = {
        .workload = workload, .device_ms = device_ms, .rates = rates, .memory = point->memory};
    self.is_staged = point->memory == GX_MEMORY_PAGEABLE || point->memory == GX_MEMORY_MANAGED;
    self.is_duplex = !self.is_staged && device->copy_engines > 1;
    share_the_bus(&self);

    double repeats = (double)gx_point_repeats(point);
    double first_ms = queue_invocation(&self, estimate), calls = repeats * self.calls;
    double next_ms = queue_invocation(&self, NULL) - first_ms;
    double wait_ms = fmax(rates->copy_us - rates->launch_call_us - rates->next_launch_us, 0) / 1000;
    double up_ms = self.busy_ms[GX_PHASE_UPLOAD], down_ms = self.busy_ms[GX_PHASE_DOWNLOAD];
    double host_ms = calls * rates->launch_call_us / 1000 + wait_ms;
    double bus_ms = repeats * (self.is_duplex ? fmax(up_ms, down_ms) : up_ms + down_ms);
    double factor = (host_ms * GX_HOST_CALL_UNCERTAINTY +
                     bus_ms * gx_bus_model_uncertainty(rates, point->memory)) /
                    (host_ms + bus_ms);

    estimate->ms = first_ms + (repeats - 1) * next_ms + wait_ms;
    estimate->low_ms = estimate->ms / factor;
    estimate->high_ms = estimate->ms * factor;
    estimate->terms[GX_TERM_LAUNCH] = host_ms;
    estimate->terms[GX_TERM_BUS] = bus_ms;
}
