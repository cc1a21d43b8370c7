#include "worker/calibrate/micro-benchmark.h"

#include "common/device/warp.h"
#include "worker/measure/sampling.h"

#include <math.h>

#define SMALLEST_ARRAY_BYTES ((gsize)64 << 20)
#define LARGEST_ARRAY_BYTES ((gsize)1 << 30)

/* A short measurement gets more samples, because the events' resolution is about a microsecond on
 * some cards. */
#define FEWEST_SAMPLES 7
#define MOST_SAMPLES 101
#define SAMPLING_MS 5.0

/* Rounds are added until they last this long: far more than a launch, and far less than a display's
 * watchdog allows. */
#define ROUNDS_MS 0.5
#define MOST_ROUNDS (1U << 20)

/* Samples are unsteady if their quartiles differ by more than this share and this time. */
#define STEADY_SHARE 0.15
#define STEADY_MS 0.01

typedef struct {
    GxMicroBenchmark *benchmark;
    GxProbe probe;
} Launch;

typedef struct {
    GxWorkFunc work;
    gpointer data;
    gboolean cold_cache;
} Work;

static void allocate_array(GxMicroBenchmark *self)
{
    gsize least = SMALLEST_ARRAY_BYTES;
    while (least < 4 * (gsize)self->device->l2_bytes)
        least *= 2;
    gsize bytes = MAX(least, LARGEST_ARRAY_BYTES);
    while (bytes > least && bytes > (gsize)self->device->memory_bytes / 8)
        bytes /= 2;
    for (; !self->array && bytes >= least; bytes /= 2) {
        self->array_bytes = bytes;
        self->array =
            self->backend->allocate(self->backend, bytes, bytes == least ? &self->error : NULL);
    }
}

void gx_micro_benchmark_open(GxMicroBenchmark *self, GBytes *image)
{
    GxBackend *backend = self->backend;
    self->program = backend->load(backend, image, &self->error);
    if (self->program)
        allocate_array(self);
    if (self->array)
        backend->fill(backend, self->array, 0x3e3779b9, self->array_bytes / 4, &self->error);
}

void gx_micro_benchmark_close(GxMicroBenchmark *self)
{
    if (self->array)
        self->backend->release(self->backend, self->array, self->array_bytes);
    if (self->program)
        self->backend->unload(self->backend, self->program);
    g_clear_error(&self->error);
}

double gx_micro_benchmark_median_ms(GxMicroBenchmark *self, GxProbeSampleFunc take_sample,
                                    gpointer data)
{
    double samples[MOST_SAMPLES], total_ms = 0;
    guint count = 0;
    if (self->error || !take_sample(self, data, &samples[0]))
        return NAN;
    while (count < FEWEST_SAMPLES || (count < MOST_SAMPLES && total_ms < SAMPLING_MS)) {
        if (!take_sample(self, data, &samples[count]))
            return NAN;
        total_ms += samples[count++];
    }
    GxTiming timing = gx_timing_of(samples, count);
    self->measurements++;
    self->unsteady += timing.q3 - timing.q1 > MAX(STEADY_SHARE * timing.median, STEADY_MS);
    return timing.median;
}

/* The work keeps its own error in `self`, so the timer is given another. */
static gboolean sample_work(GxMicroBenchmark *self, gpointer data, double *ms)
{
    const Work *work = data;
    g_autoptr(GError) error = NULL;
    gboolean is_timed =
        self->backend->time(self->backend, work->work, work->data, work->cold_cache, ms, &error);
    if (!self->error)
        self->error = g_steal_pointer(&error);
    return is_timed;
}

double gx_micro_benchmark_work_ms(GxMicroBenchmark *self, GxWorkFunc work, gpointer data,
                                  gboolean cold_cache)
{
    return gx_micro_benchmark_median_ms(self, sample_work, &(Work){work, data, cold_cache});
}

static GxProbe fill_in_defaults(const GxMicroBenchmark *self, GxProbe probe)
{
    const GxDevice *device = self->device;
    probe.threads = probe.threads ? probe.threads : GX_PROBE_THREADS;
    if (probe.blocks == 0)
        probe.blocks = device->sm_count * (device->max_threads_per_sm / probe.threads);
    probe.data = probe.data ? probe.data : self->array;
    return probe;
}

gboolean gx_probe_launch(GxMicroBenchmark *self, GxProbe probe)
{
    GxBackend *backend = self->backend;
    probe = fill_in_defaults(self, probe);
    GxLaunch launch = {.grid = {3, {probe.blocks, 1, 1}},
                       .block = {3, {probe.threads, 1, 1}},
                       .shared_bytes = probe.shared_bytes,
                       .arguments =
                           (void *[]){&probe.data, &probe.rounds, &probe.first, &probe.second}};
    GxKernel *kernel =
        self->error ? NULL
                    : backend->find_kernel(backend, self->program, probe.kernel, &self->error);
    return kernel && backend->launch(backend, kernel, &launch, &self->error);
}

static gboolean queue_launch(gpointer data, GError **error)
{
    const Launch *launch = data;
    return gx_probe_launch(launch->benchmark, launch->probe);
}

double gx_probe_once_ms(GxMicroBenchmark *self, GxProbe probe)
{
    double ms = NAN;
    Work work = {queue_launch, &(Launch){self, probe}, probe.cold_cache};
    return !self->error && sample_work(self, &work, &ms) ? ms : NAN;
}

double gx_probe_ms(GxMicroBenchmark *self, GxProbe probe)
{
    return gx_micro_benchmark_work_ms(self, queue_launch, &(Launch){self, probe}, probe.cold_cache);
}

double gx_probe_busy_ns(GxMicroBenchmark *self, GxProbe probe)
{
    return 1e6 * gx_probe_ms(self, probe) - 1e3 * self->rates.launch_us;
}

double gx_probe_round_ns(GxMicroBenchmark *self, GxProbe probe)
{
    probe.rounds = 0;
    double idle_ms = gx_probe_ms(self, probe);
    probe.rounds = 1;
    /* One slow sample must not end the search, so it takes two in a row. */
    for (int long_samples = 0; long_samples < 2 && probe.rounds < MOST_ROUNDS;) {
        gboolean is_short = gx_probe_once_ms(self, probe) - idle_ms < ROUNDS_MS;
        long_samples = is_short ? 0 : long_samples + 1;
        probe.rounds *= is_short ? 2 : 1;
    }
    return 1e6 * (gx_probe_ms(self, probe) - idle_ms) / probe.rounds;
}

double gx_probe_threads(const GxMicroBenchmark *self, GxProbe probe)
{
    probe = fill_in_defaults(self, probe);
    return (double)probe.blocks * probe.threads;
}

double gx_probe_rate_cycles(GxMicroBenchmark *self, GxProbe probe, int steps)
{
    double warps_per_sm = gx_probe_threads(self, probe) / GX_WARP / (double)self->device->sm_count;
    return gx_probe_round_ns(self, probe) * self->rates.clock_ghz / steps / warps_per_sm;
}

double gx_probe_latency_cycles(GxMicroBenchmark *self, GxProbe probe, int steps, guint threads)
{
    probe.blocks = 1;
    probe.threads = threads;
    return gx_probe_round_ns(self, probe) * self->rates.clock_ghz / steps;
}
