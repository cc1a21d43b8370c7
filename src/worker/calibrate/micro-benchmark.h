/* What the micro-benchmarks share: a card with their kernels loaded, an array on it, and the ways
 * to time them.
 *
 * The first error is kept, and every later measurement is then NAN. So a caller takes all its
 * measurements, and looks for an error once. */
#pragma once

#include "common/device/device.h"
#include "engine/backend/backend.h"

#define GX_PROBE_THREADS 256

typedef struct {
    GxBackend *backend;
    const GxDevice *device;
    GxProgram *program;
    char *array;        /* in device memory */
    gsize array_bytes;  /* a power of two, at least four times the L2 cache */
    GxCardRates rates;  /* NAN until measured */
    guint measurements; /* so far, */
    guint unsteady;     /* and those among them whose samples differed widely */
    GError *error;
} GxMicroBenchmark;

/* A launch of one of the kernels. Each takes the first few of the four arguments. */
typedef struct {
    const char *kernel;
    guint blocks;  /* 0 for as many as fill the card */
    guint threads; /* 0 for GX_PROBE_THREADS */
    gsize shared_bytes;
    gboolean cold_cache;

    void *data; /* NULL for the array */
    guint32 rounds, first, second;
} GxProbe;

/* Loads the image and allocates the array. `self` has its first two members and its rates set, and
 * must be closed even after an error. */
void gx_micro_benchmark_open(GxMicroBenchmark *self, GBytes *image);
void gx_micro_benchmark_close(GxMicroBenchmark *self);

/* Does one sample of a measurement, and sets `ms`. */
typedef gboolean (*GxProbeSampleFunc)(GxMicroBenchmark *self, gpointer data, double *ms);

/* Returns the median of a few samples, after one that warms up. */
double gx_micro_benchmark_median_ms(GxMicroBenchmark *self, GxProbeSampleFunc take_sample,
                                    gpointer data);

/* Returns the median time on the card's clock of what `work` queues. */
double gx_micro_benchmark_work_ms(GxMicroBenchmark *self, GxWorkFunc work, gpointer data,
                                  gboolean cold_cache);

/* Queues the launch. An error goes to `self`. */
gboolean gx_probe_launch(GxMicroBenchmark *self, GxProbe probe);

/* Returns the time of a single launch between two events. */
double gx_probe_once_ms(GxMicroBenchmark *self, GxProbe probe);

/* Returns the median of such times; and that time without `launch_us`. */
double gx_probe_ms(GxMicroBenchmark *self, GxProbe probe);
double gx_probe_busy_ns(GxMicroBenchmark *self, GxProbe probe);

/* Returns what one more round adds to the time. It chooses the number of rounds itself. */
double gx_probe_round_ns(GxMicroBenchmark *self, GxProbe probe);

/* Returns the threads of the whole launch. */
double gx_probe_threads(const GxMicroBenchmark *self, GxProbe probe);

/* These are for a kernel that does an operation `steps` times in a round. They return its cycles
 * for each warp on a full SM, and its cycles in one block of `threads` alone on the card. */
double gx_probe_rate_cycles(GxMicroBenchmark *self, GxProbe probe, int steps);
double gx_probe_latency_cycles(GxMicroBenchmark *self, GxProbe probe, int steps, guint threads);
