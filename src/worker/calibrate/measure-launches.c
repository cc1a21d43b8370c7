/* Measures the clock, launches, and the starting of blocks, with kernels/calibration/launches.cu.
 */
#include "common/device/occupancy.h"
#include "common/device/warp.h"
#include "worker/calibrate/measurements.h"
#include "worker/clock/host-timer.h"

/* An idle card lowers its clocks, and takes a moment to raise them. */
#define WARM_UP_MS 300
#define CLOCK_ROUNDS 4096
#define MORE_LAUNCHES 32
#define MANY_BLOCKS (1U << 18)
#define WAVES 64
#define WAIT_CYCLES 4000
/* No difference of two times is taken to be less than this share of a launch. */
#define LEAST_SHARE 0.01

static const GxProbe empty = {"empty", .blocks = 1, .threads = GX_WARP, .cold_cache = TRUE};

typedef struct {
    GxMicroBenchmark *benchmark;
    gboolean clears;
    int launches;
} Sequence;

static double measure_clock_ghz(GxMicroBenchmark *self)
{
    GxProbe probe = {"count_cycles", .blocks = self->device->sm_count, .threads = GX_MAX_THREADS,
                     .rounds = CLOCK_ROUNDS};
    double ns = gx_probe_busy_ns(self, probe);
    gint64 cycles = 0;
    if (!self->error)
        self->backend->copy(self->backend, &cycles, self->array, sizeof cycles, GX_COPY_DOWNLOAD,
                            &self->error);
    return (double)cycles / ns;
}

static gboolean queue_sequence(gpointer data, GError **error)
{
    const Sequence *sequence = data;
    GxMicroBenchmark *self = sequence->benchmark;
    gboolean is_queued =
        !sequence->clears || self->backend->fill(self->backend, self->array, 0, 1, error);
    for (int i = 0; is_queued && i < sequence->launches; i++)
        is_queued = gx_probe_launch(self, empty);
    return is_queued;
}

/* Returns what the sequence takes beyond a single launch. */
static double measure_extra_us(Sequence sequence)
{
    GxMicroBenchmark *self = sequence.benchmark;
    double us = 1e3 * gx_micro_benchmark_work_ms(self, queue_sequence, &sequence, TRUE);
    return MAX(us - self->rates.launch_us, LEAST_SHARE * self->rates.launch_us);
}

static gboolean sample_call(GxMicroBenchmark *self, gpointer data, double *ms)
{
    double start_ms = gx_now_ms();
    gboolean is_queued = gx_probe_launch(self, empty);
    *ms = gx_now_ms() - start_ms;
    return is_queued && self->backend->finish(self->backend, &self->error);
}

/* Shared memory limits an SM to a few blocks, each of which lasts for a known time. */
static double measure_block_switch(GxMicroBenchmark *self)
{
    const GxDevice *device = self->device;
    GxProbe probe = {"wait_cycles", .shared_bytes = gx_device_max_shared_bytes(device),
                     .first = WAIT_CYCLES};
    GxBlockResources block = {.threads = GX_PROBE_THREADS,
                              .shared_bytes = (gint64)probe.shared_bytes};
    probe.blocks = WAVES * device->sm_count * MAX(gx_occupancy(device, block).blocks, 1);
    return gx_probe_busy_ns(self, probe) * self->rates.clock_ghz / WAVES - WAIT_CYCLES;
}

void gx_measure_launches(GxMicroBenchmark *self)
{
    GxCardRates *rates = &self->rates;
    for (double end_ms = gx_now_ms() + WARM_UP_MS; gx_now_ms() < end_ms && !self->error;)
        measure_clock_ghz(self);
    rates->launch_us = 1e3 * gx_probe_ms(self, empty);
    rates->clock_ghz = measure_clock_ghz(self);

    rates->next_launch_us =
        measure_extra_us((Sequence){self, .launches = 1 + MORE_LAUNCHES}) / MORE_LAUNCHES;
    rates->clear_us = measure_extra_us((Sequence){self, .clears = TRUE, .launches = 1});
    rates->launch_call_us = 1e3 * gx_micro_benchmark_median_ms(self, sample_call, NULL);

    GxProbe many = {"empty", .blocks = MANY_BLOCKS, .threads = GX_WARP};
    rates->block_start_ns = gx_probe_busy_ns(self, many) / MANY_BLOCKS;
    many.threads = GX_MAX_THREADS;
    double warps_per_sm = gx_probe_threads(self, many) / GX_WARP / (double)self->device->sm_count;
    rates->warp_start_cycles = gx_probe_busy_ns(self, many) * rates->clock_ghz / warps_per_sm;
    rates->block_switch_cycles = measure_block_switch(self);
}
