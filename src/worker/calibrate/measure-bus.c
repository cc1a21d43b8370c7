/* Measures the ways between the host's memory and the card, as a run times them. Its kernels are in
 * kernels/calibration/memory.cu. */
#include "engine/host/guarded-pages.h"
#include "worker/calibrate/measurements.h"
#include "worker/clock/host-timer.h"

/* More than the CPU's caches keep of it. The array on the card is at least as large. */
#define HOST_BYTES ((gsize)64 << 20)
#define PAGE_BYTES 4096
#define RING_LINES 4096

typedef struct {
    char *host;
    gsize bytes;
    GxCopy direction;
} Copy;

static gboolean sample_copy(GxMicroBenchmark *self, gpointer data, double *ms)
{
    const Copy *copy = data;
    GxBackend *backend = self->backend;
    gboolean is_up = copy->direction == GX_COPY_UPLOAD;
    double start_ms = gx_now_ms();
    gboolean is_copied =
        backend->copy(backend, is_up ? self->array : copy->host, is_up ? copy->host : self->array,
                      copy->bytes, copy->direction, &self->error) &&
        (!is_up || backend->finish(backend, &self->error));
    *ms = gx_now_ms() - start_ms;
    return is_copied;
}

/* Half of the bytes go each way. */
static gboolean sample_duplex(GxMicroBenchmark *self, gpointer data, double *ms)
{
    GxBackend *backend = self->backend;
    char *host = data;
    gsize half = HOST_BYTES / 2;
    double start_ms = gx_now_ms();
    gboolean is_copied =
        backend->queue_copy(backend, self->array, host, half, 1, &self->error) &&
        backend->queue_copy(backend, host + half, self->array + half, half, 2, &self->error) &&
        backend->finish(backend, &self->error);
    *ms = gx_now_ms() - start_ms;
    return is_copied;
}

/* Returns the rate of moving HOST_BYTES, without what even a few bytes take. */
static double measure_rate(GxMicroBenchmark *self, GxProbeSampleFunc take_sample, gpointer data)
{
    double ms = gx_micro_benchmark_median_ms(self, take_sample, data);
    return HOST_BYTES / (1e6 * ms - 1e3 * self->rates.copy_us);
}

static double measure_copy(GxMicroBenchmark *self, char *host, GxCopy direction)
{
    return measure_rate(self, sample_copy, &(Copy){host, HOST_BYTES, direction});
}

static GxProbe describe_pass(const char *kernel, char *host)
{
    guint pieces = HOST_BYTES / GX_PIECE_BYTES;
    return (GxProbe){kernel,       .blocks = pieces, .cold_cache = TRUE,
                     .data = host, .rounds = 1,      .first = pieces};
}

static void touch_pages(volatile char *host, gsize bytes)
{
    for (gsize i = 0; i < bytes; i += PAGE_BYTES)
        host[i] = host[i];
}

static gboolean run_pass(GxMicroBenchmark *self, const char *kernel, char *host)
{
    return gx_probe_launch(self, describe_pass(kernel, host)) &&
           self->backend->finish(self->backend, &self->error);
}

static gboolean sample_managed_upload(GxMicroBenchmark *self, gpointer host, double *ms)
{
    touch_pages(host, HOST_BYTES);
    double start_ms = gx_now_ms();
    gboolean has_run = run_pass(self, "read_pieces", host);
    *ms = gx_now_ms() - start_ms;
    return has_run;
}

static gboolean sample_managed_download(GxMicroBenchmark *self, gpointer host, double *ms)
{
    if (!run_pass(self, "write_pieces", host))
        return FALSE;
    double start_ms = gx_now_ms();
    touch_pages(host, HOST_BYTES);
    *ms = gx_now_ms() - start_ms;
    return TRUE;
}

static gboolean sample_managed_fault(GxMicroBenchmark *self, gpointer host, double *ms)
{
    touch_pages(host, GX_PIECE_BYTES);
    GxProbe probe = {"read_pieces", .blocks = 1, .data = host, .rounds = 1, .first = 1};
    *ms = gx_probe_once_ms(self, probe);
    return !self->error;
}

static void measure_pinned(GxMicroBenchmark *self, char *host)
{
    GxCardRates *rates = &self->rates;
    Copy few_bytes = {host, sizeof(float), GX_COPY_UPLOAD};
    rates->copy_us = 1e3 * gx_micro_benchmark_median_ms(self, sample_copy, &few_bytes);
    rates->download_gbytes_per_s = measure_copy(self, host, GX_COPY_DOWNLOAD);
    rates->upload_gbytes_per_s = measure_copy(self, host, GX_COPY_UPLOAD);
    rates->duplex_gbytes_per_s = measure_rate(self, sample_duplex, host);
}

static void measure_pageable(GxMicroBenchmark *self, char *host)
{
    self->rates.pageable_download_gbytes_per_s = measure_copy(self, host, GX_COPY_DOWNLOAD);
    self->rates.pageable_upload_gbytes_per_s = measure_copy(self, host, GX_COPY_UPLOAD);
}

static void measure_mapped(GxMicroBenchmark *self, char *host)
{
    self->rates.mapped_write_gbytes_per_s =
        HOST_BYTES / gx_probe_busy_ns(self, describe_pass("write_pieces", host));
    self->rates.mapped_read_gbytes_per_s =
        HOST_BYTES / gx_probe_busy_ns(self, describe_pass("read_pieces", host));
    GxProbe follow = {"follow_past_l1", .cold_cache = TRUE, .data = host};
    self->rates.mapped_latency_us =
        gx_measure_ring_cycles(self, follow, RING_LINES) / self->rates.clock_ghz / 1e3;
}

static void measure_managed(GxMicroBenchmark *self, char *host)
{
    self->rates.managed_fault_us =
        1e3 * gx_micro_benchmark_median_ms(self, sample_managed_fault, host);
    self->rates.managed_download_gbytes_per_s = measure_rate(self, sample_managed_download, host);
    self->rates.managed_upload_gbytes_per_s = measure_rate(self, sample_managed_upload, host);
}

static void measure_kind(GxMicroBenchmark *self, GxMemory kind,
                         void (*measure)(GxMicroBenchmark *self, char *host))
{
    GxBackend *backend = self->backend;
    if (self->error)
        return;
    gboolean is_pageable = kind == GX_MEMORY_PAGEABLE;
    char *host = is_pageable ? gx_pages_allocate(HOST_BYTES, &self->error)
                             : backend->allocate_host(backend, HOST_BYTES, kind, &self->error);
    if (!host)
        return;
    measure(self, host);
    if (is_pageable)
        gx_pages_release(host, HOST_BYTES);
    else
        backend->release_host(backend, host, kind);
}

void gx_measure_bus(GxMicroBenchmark *self)
{
    measure_kind(self, GX_MEMORY_PINNED, measure_pinned);
    measure_kind(self, GX_MEMORY_PAGEABLE, measure_pageable);
    measure_kind(self, GX_MEMORY_MAPPED, measure_mapped);
    measure_kind(self, GX_MEMORY_MANAGED, measure_managed);
}
