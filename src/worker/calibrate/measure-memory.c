/* Measures DRAM, the caches and global atomics, with kernels/calibration/memory.cu. */
#include "common/device/warp.h"
#include "worker/calibrate/measurements.h"

#define VECTOR_BYTES 16
#define RANDOM_ACCESSES 4 /* of a thread in a round */
#define LINKS 16          /* that are followed in a round */
#define L1_RING_LINES 32
#define DRAM_RING_LINES (1U << 19)

/* Working sets are tried in steps of this share of L2, and of this many bytes for L1. */
#define L2_STEPS 24
#define L1_STEP_BYTES 4096
#define LARGEST_L1_BYTES (512 << 10)
#define L2_PASSES 4
#define L1_PASSES 16

/* Returns a working set that surely stays in L2: a power of two, and at most a quarter of it. */
static gsize size_within_l2(const GxMicroBenchmark *self)
{
    gsize bytes = 4 * GX_PIECE_BYTES;
    while (8 * bytes <= (gsize)self->device->l2_bytes)
        bytes *= 2;
    return bytes;
}

static double measure_random_ns(GxMicroBenchmark *self, const char *kernel, gsize bytes)
{
    GxProbe probe = {kernel, .first = bytes / 4};
    return gx_probe_round_ns(self, probe) / RANDOM_ACCESSES / gx_probe_threads(self, probe);
}

double gx_measure_ring_cycles(GxMicroBenchmark *self, GxProbe probe, guint lines)
{
    gx_probe_launch(self, (GxProbe){"link_lines", .blocks = lines / GX_WARP, .threads = GX_WARP,
                                    .data = probe.data, .first = lines});
    return gx_probe_latency_cycles(self, probe, LINKS, 1);
}

static double measure_whole_array(GxMicroBenchmark *self, const char *kernel, gboolean cold_cache)
{
    guint pieces = self->array_bytes / GX_PIECE_BYTES;
    GxProbe probe = {kernel, .blocks = pieces, .cold_cache = cold_cache, .rounds = 1,
                     .first = pieces};
    return (double)self->array_bytes / gx_probe_busy_ns(self, probe);
}

/* Returns a copy of the first half of `bytes` to the second. */
static GxProbe describe_copy(gsize bytes)
{
    guint blocks = bytes / 2 / VECTOR_BYTES / GX_PROBE_THREADS;
    return (GxProbe){"copy", .blocks = blocks, .first = blocks * GX_PROBE_THREADS};
}

/* Reading every second sector takes as long as reading all, if each load fetches two. */
static double measure_fetch_bytes(GxMicroBenchmark *self)
{
    double ns[2];
    for (guint i = 0; i < 2; i++) {
        guint stride_bytes = GX_SECTOR_BYTES << i;
        GxProbe probe = {"read_strided", .cold_cache = TRUE, .first = stride_bytes / 4,
                         .blocks = self->array_bytes / stride_bytes / 4 / GX_PROBE_THREADS};
        ns[i] = gx_probe_busy_ns(self, probe);
    }
    return ns[1] > 0.75 * ns[0] ? 2 * GX_SECTOR_BYTES : GX_SECTOR_BYTES;
}

/* Writes are timed with L2 as the run before left it, so that as many bytes leave it as enter. */
void gx_measure_dram(GxMicroBenchmark *self)
{
    GxCardRates *rates = &self->rates;
    gsize bytes = self->array_bytes;
    rates->dram_write_gbytes_per_s = measure_whole_array(self, "write_pieces", FALSE);
    rates->dram_read_gbytes_per_s = measure_whole_array(self, "read_pieces", TRUE);
    rates->dram_copy_gbytes_per_s = (double)bytes / gx_probe_busy_ns(self, describe_copy(bytes));
    rates->dram_fetch_bytes = measure_fetch_bytes(self);
    rates->dram_random_read_ns = measure_random_ns(self, "read_random", bytes);
    rates->dram_random_write_ns = measure_random_ns(self, "write_random", bytes);
    rates->dram_latency_cycles = gx_measure_ring_cycles(
        self, (GxProbe){"follow_past_l1", .cold_cache = TRUE}, DRAM_RING_LINES);
}

/* Returns the bytes in a nanosecond, with so many blocks working within L2. */
static double measure_l2_rate(GxMicroBenchmark *self, GxProbe probe)
{
    gsize piece_bytes = probe.threads * GX_PIECE_BYTES / GX_PROBE_THREADS;
    probe.first = size_within_l2(self) / piece_bytes;
    double blocks = gx_probe_threads(self, probe) / probe.threads;
    return blocks * (double)piece_bytes / gx_probe_round_ns(self, probe);
}

/* Returns the time of a round, when few warps read the working set over and over. Their latency
 * tells L2 from DRAM more clearly than the bandwidth of a full card does. */
static double time_rereading(GxMicroBenchmark *self, gsize bytes)
{
    guint pieces = (bytes / (GX_PIECE_BYTES / GX_PROBE_THREADS * GX_WARP)) | 1;
    GxProbe probe = {"read_pieces", .blocks = 2 * self->device->sm_count, .threads = GX_WARP,
                     .first = pieces};
    probe.rounds = L2_PASSES * pieces / probe.blocks + 1;
    return gx_probe_busy_ns(self, probe) / probe.rounds;
}

/* The limit is where the time is halfway from that of L2 to that of DRAM. */
static double measure_usable_l2(GxMicroBenchmark *self)
{
    gsize l2_bytes = self->device->l2_bytes, bytes = l2_bytes / 4, step = l2_bytes / L2_STEPS;
    double limit = (time_rereading(self, bytes) + time_rereading(self, 3 * l2_bytes)) / 2;
    while (bytes + step <= l2_bytes && time_rereading(self, bytes + step) < limit)
        bytes += step;
    return (double)bytes;
}

typedef struct {
    GxMicroBenchmark *benchmark;
    GxProbe first, second;
} TwoLaunches;

static gboolean queue_two(gpointer data, GError **error)
{
    const TwoLaunches *two = data;
    return gx_probe_launch(two->benchmark, two->first) &&
           gx_probe_launch(two->benchmark, two->second);
}

/* A copy that follows another takes longer than one that finds L2 clean, by the time that it takes
 * to write back what the first has left there. */
static double measure_dirty_l2(GxMicroBenchmark *self)
{
    const GxCardRates *rates = &self->rates;
    double l2_bytes = (double)self->device->l2_bytes;
    GxProbe copy = describe_copy(MIN(self->array_bytes / 2, 4 * (gsize)l2_bytes));
    copy.cold_cache = TRUE;
    TwoLaunches two = {self, copy, copy};
    two.second.data = self->array + self->array_bytes / 2;
    double both_ns = 1e6 * gx_micro_benchmark_work_ms(self, queue_two, &two, TRUE) -
                     1e3 * (rates->launch_us + rates->next_launch_us);
    double bytes = (both_ns - 2 * gx_probe_busy_ns(self, copy)) * rates->dram_copy_gbytes_per_s;
    return CLAMP(bytes, l2_bytes / L2_STEPS, l2_bytes);
}

/* One warp reads the working set over and over, so often that its first pass hardly counts. */
static double time_rereading_in_l1(GxMicroBenchmark *self, guint bytes)
{
    GxProbe probe = {"reread_in_l1", .blocks = 1, .threads = GX_WARP, .first = bytes,
                     .rounds = L1_PASSES * MAX(bytes, GX_PIECE_BYTES) / GX_LINE_BYTES / LINKS};
    return gx_probe_busy_ns(self, probe) / probe.rounds;
}

/* L1 gets all of the unit that shared memory does not need. Its size is where the time is halfway
 * from that of L1 to that of L2. */
static double measure_l1_bytes(GxMicroBenchmark *self)
{
    guint fits = 1, too_large = LARGEST_L1_BYTES / L1_STEP_BYTES;
    double limit =
        (time_rereading_in_l1(self, L1_STEP_BYTES) + time_rereading_in_l1(self, LARGEST_L1_BYTES)) /
        2;
    while (fits + 1 < too_large) {
        guint middle = (fits + too_large) / 2;
        if (time_rereading_in_l1(self, middle * L1_STEP_BYTES) < limit)
            fits = middle;
        else
            too_large = middle;
    }
    /* Before Volta, shared memory is a unit of its own. */
    return fits * L1_STEP_BYTES +
           (self->device->major < 7 ? (double)self->device->shared_bytes_per_sm : 0);
}

void gx_measure_caches(GxMicroBenchmark *self)
{
    GxCardRates *rates = &self->rates;
    gsize bytes = size_within_l2(self);
    GxProbe read = {"read_pieces", .threads = GX_PROBE_THREADS},
            write = {"write_pieces", .threads = GX_PROBE_THREADS};
    rates->l2_write_gbytes_per_s = measure_l2_rate(self, write);
    rates->l2_read_gbytes_per_s = measure_l2_rate(self, read);
    read.blocks = write.blocks = 1;
    read.threads = write.threads = GX_MAX_THREADS;
    rates->sm_write_bytes_per_cycle = measure_l2_rate(self, write) / rates->clock_ghz;
    rates->sm_read_bytes_per_cycle = measure_l2_rate(self, read) / rates->clock_ghz;
    rates->l2_scattered_read_ns = measure_random_ns(self, "read_random", bytes);
    rates->l2_scattered_write_ns = measure_random_ns(self, "write_random", bytes);

    rates->l2_usable_bytes = measure_usable_l2(self);
    rates->l2_dirty_bytes = measure_dirty_l2(self);
    rates->l1_bytes = measure_l1_bytes(self);
    rates->l1_latency_cycles =
        gx_measure_ring_cycles(self, (GxProbe){"follow_in_l1"}, L1_RING_LINES);
    rates->l2_latency_cycles =
        gx_measure_ring_cycles(self, (GxProbe){"follow_past_l1"}, bytes / GX_LINE_BYTES);
}

/* Returns the time for each lane, when the threads add to so many words in turn. */
static double measure_adding_ns(GxMicroBenchmark *self, gsize words)
{
    GxProbe probe = {"add_in_order", .first = words};
    return gx_probe_round_ns(self, probe) / gx_probe_threads(self, probe);
}

void gx_measure_atomics(GxMicroBenchmark *self)
{
    GxCardRates *rates = &self->rates;
    gsize bytes = size_within_l2(self);
    rates->atomic_same_address_ns = measure_adding_ns(self, 1);
    rates->atomic_same_line_ns = measure_adding_ns(self, GX_WARP) * GX_WARP;
    rates->atomic_sector_ns = measure_adding_ns(self, bytes / 4) * GX_SECTOR_BYTES / 4;
    rates->atomic_scattered_ns = measure_random_ns(self, "add_random", bytes);
}
