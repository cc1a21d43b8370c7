#include "runner/exec/clock/program-clock.h"

#include "common/device/device-rates.h"
#include "common/estimate/bus-model.h"
#include "common/estimate/variant-model.h"
#include "common/exec/exec-job.h"
#include "runner/exec/clock/engine-schedule.h"

#include <math.h>

/* The cost of a call that issues no work, and of one that gets memory from the driver or gives it
 * back. Both are typical figures, and do not depend on the card. */
#define CALL_MS 0.0005
#define ALLOCATION_MS 0.05
/* About how much work the driver's queue holds. The host waits while it is full. */
#define QUEUE_LENGTH 1000
/* The share of the card's peak rate of arithmetic that a library is taken to reach. */
#define LIBRARY_EFFICIENCY 0.75
#define HOST_GBYTES_PER_S 10
#define LARGEST_NUMBER 1e18

typedef enum {
    ENGINE_SMS,
    ENGINE_UPLOAD,
    ENGINE_DOWNLOAD,
    ENGINE_NONE,
} Engine;

typedef struct {
    GxEngineSchedule engines[ENGINE_NONE];
    /* When the work so far ends: that of the default stream; that of it and of all the streams that
     * it waits for; and all of it. */
    double default_ms, blocking_ms, all_ms;
    double queued_ms[QUEUE_LENGTH]; /* the ends of the latest pieces of work, as a ring */
    gint64 n_queued;
    gboolean is_warm;
} Gpu;

struct GxProgramClock {
    const GxDevice *device;
    GxCardRates rates;
    GxClockCallbacks callbacks;
    Gpu gpus[GX_EXEC_MAX_GPUS];
    GHashTable *streams; /* a stream's id → when its work so far ends, as a double */
    GArray *events;      /* double */
    double host_ms, calls_ms;
    GxExecEvent call; /* the current call, or else the last */
    gboolean is_in_call, has_issued;
    guint32 launches;
};

GxProgramClock *gx_program_clock_new(const GxDevice *device, const GxClockCallbacks *callbacks)
{
    GxProgramClock *self = g_new0(GxProgramClock, 1);
    self->device = device;
    self->rates = gx_device_rates(device);
    self->callbacks = *callbacks;
    self->streams = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->events = g_array_new(FALSE, FALSE, sizeof(double));
    return self;
}

void gx_program_clock_free(GxProgramClock *clock)
{
    for (int i = 0; i < GX_EXEC_MAX_GPUS; i++)
        for (Engine engine = 0; engine < ENGINE_NONE; engine++)
            gx_engine_schedule_clear(&clock->gpus[i].engines[engine]);
    g_hash_table_unref(clock->streams);
    g_array_unref(clock->events);
    g_free(clock);
}

static double now_ms(const GxProgramClock *self)
{
    return self->host_ms + self->calls_ms;
}

/* If the host has to wait at all, it notices the end a little later. */
static void wait_until(GxProgramClock *self, double ms)
{
    const GxCardRates *rates = &self->rates;
    if (ms > now_ms(self))
        self->calls_ms +=
            ms - now_ms(self) +
            fmax(rates->copy_us - rates->launch_call_us - rates->next_launch_us, 0) / 1000;
}

/* Returns when the stream could start more work. */
static double stream_ready_ms(const GxProgramClock *self, GxLoggedStream stream)
{
    const Gpu *gpu = &self->gpus[stream.device];
    if (stream.id == 0)
        return gpu->blocking_ms;
    const double *end_ms = g_hash_table_lookup(self->streams, GUINT_TO_POINTER(stream.id));
    return fmax(end_ms ? *end_ms : 0, stream.is_non_blocking ? 0 : gpu->default_ms);
}

static void extend_stream(GxProgramClock *self, GxLoggedStream stream, double ms)
{
    Gpu *gpu = &self->gpus[stream.device];
    double *end_ms = stream.id == 0
                         ? &gpu->default_ms
                         : g_hash_table_lookup(self->streams, GUINT_TO_POINTER(stream.id));
    if (!end_ms)
        g_hash_table_insert(self->streams, GUINT_TO_POINTER(stream.id), end_ms = g_new0(double, 1));
    *end_ms = fmax(*end_ms, ms);
    gpu->all_ms = fmax(gpu->all_ms, ms);
    if (stream.id == 0 || !stream.is_non_blocking)
        gpu->blocking_ms = fmax(gpu->blocking_ms, ms);
}

static double memory_ms(const GxProgramClock *self, GxWorkloadStepKind kind, double bytes)
{
    return gx_variant_model_memory_step_ms(
        &self->rates, &(GxWorkloadStep){.kind = kind, .bytes = bytes}, FALSE, &(GxTerm){0});
}

static double bus_ms(const GxProgramClock *self, const GxLogRecord *record, GxPhase direction)
{
    gboolean is_migration =
        record->work == GX_WORK_MIGRATION_TO_DEVICE || record->work == GX_WORK_MIGRATION_TO_HOST;
    if (is_migration && !(record->flags & GX_WORK_IS_PREFETCH))
        return gx_bus_model_migration_ms(&self->rates, direction, record->bytes);
    return gx_bus_model_copy_ms(
        &self->rates, record->flags & GX_WORK_IS_PAGEABLE ? GX_MEMORY_PAGEABLE : GX_MEMORY_PINNED,
        direction, record->bytes);
}

static double library_ms(const GxProgramClock *self, const GxLogRecord *record)
{
    double gflops = gx_device_gflops_at(
        self->device, &self->rates, record->flags & GX_WORK_IS_DOUBLE ? GX_TYPE_F64 : GX_TYPE_F32);
    return fmax(record->amount / (LIBRARY_EFFICIENCY * gflops),
                record->bytes / self->rates.dram_copy_gbytes_per_s) /
           1e6;
}

/* What a piece of work needs. */
typedef struct {
    Engine engine;
    double ms, share;
    GxCopyDirection direction;
} Demand;

/* A kernel with fewer blocks than there are SMs leaves the other SMs to other kernels. */
static Demand kernel_demand(const GxProgramClock *self, const GxLogRecord *record)
{
    double blocks = (double)record->grid[0] * record->grid[1] * record->grid[2];
    if (record->flags & GX_WORK_IS_UNFINISHED)
        return (Demand){.engine = ENGINE_NONE};
    return (Demand){.engine = ENGINE_SMS,
                    .ms = self->callbacks.time_kernel(
                        record, self->gpus[record->stream.device].is_warm, self->callbacks.data),
                    .share = fmin(blocks / (double)self->device->sm_count, 1)};
}

static Demand demand_of(const GxProgramClock *self, const GxLogRecord *record)
{
    Engine down = self->device->copy_engines > 1 ? ENGINE_DOWNLOAD : ENGINE_UPLOAD;
    switch (record->work) {
    case GX_WORK_KERNEL:
        return kernel_demand(self, record);
    case GX_WORK_LIBRARY:
        return (Demand){ENGINE_SMS, library_ms(self, record), 1, GX_COPY_NONE};
    case GX_WORK_UPLOAD:
    case GX_WORK_MIGRATION_TO_DEVICE:
        return (Demand){ENGINE_UPLOAD, bus_ms(self, record, GX_PHASE_UPLOAD), 1,
                        GX_COPY_HOST_TO_DEVICE};
    case GX_WORK_DOWNLOAD:
    case GX_WORK_MIGRATION_TO_HOST:
        return (Demand){down, bus_ms(self, record, GX_PHASE_DOWNLOAD), 1, GX_COPY_DEVICE_TO_HOST};
    case GX_WORK_PEER_COPY:
        return (Demand){down, bus_ms(self, record, GX_PHASE_DOWNLOAD), 1, GX_COPY_PEER};
    case GX_WORK_DEVICE_COPY:
        return (Demand){ENGINE_SMS, memory_ms(self, GX_STEP_DEVICE_COPY, record->bytes), 1,
                        GX_COPY_DEVICE_TO_DEVICE};
    case GX_WORK_SET:
        return (Demand){ENGINE_SMS, memory_ms(self, GX_STEP_CLEAR, record->bytes), 1, GX_COPY_SET};
    case GX_WORK_HOST_COPY:
        return (Demand){ENGINE_NONE, record->bytes / HOST_GBYTES_PER_S / 1e6, 0,
                        GX_COPY_HOST_TO_HOST};
    default:
        return (Demand){ENGINE_NONE, record->amount, 0, GX_COPY_NONE};
    }
}

/* Sets the event's times. A copy is slowed for as long as one in the other direction runs. */
static void schedule(GxProgramClock *self, Gpu *gpu, Demand demand, double ready_ms,
                     GxExecEvent *event)
{
    event->start_ms = ready_ms;
    if (demand.engine != ENGINE_NONE) {
        GxEngineSchedule *engine = &gpu->engines[demand.engine];
        event->start_ms = gx_engine_schedule_find(engine, ready_ms, demand.ms, demand.share);
        if (demand.engine != ENGINE_SMS) {
            Engine other = demand.engine == ENGINE_UPLOAD ? ENGINE_DOWNLOAD : ENGINE_UPLOAD;
            demand.ms +=
                gx_bus_model_duplex_excess(&self->rates) *
                gx_engine_schedule_busy_ms(&gpu->engines[other], event->start_ms, demand.ms);
            event->start_ms = gx_engine_schedule_find(engine, event->start_ms, demand.ms, 1);
        }
        gx_engine_schedule_reserve(engine, event->start_ms, demand.ms, demand.share, now_ms(self));
    }
    event->end_ms = event->start_ms + demand.ms;
}

static GxExecEvent describe_work(GxProgramClock *self, const GxLogRecord *record, Demand demand)
{
    GxExecEvent event = self->is_in_call ? self->call : (GxExecEvent){.estimated = TRUE};
    event.kind = demand.direction == GX_COPY_NONE ? GX_EVENT_KERNEL : GX_EVENT_COPY;
    event.direction = demand.direction;
    event.name = record->name;
    event.stream = record->stream.id;
    event.device = (guint8)record->stream.device;
    event.bytes = demand.direction == GX_COPY_NONE ? 0 : (guint64)record->bytes;
    if (record->work == GX_WORK_KERNEL) {
        event.launch = ++self->launches;
        event.unfinished = (record->flags & GX_WORK_IS_UNFINISHED) != 0;
        memcpy(event.grid, record->grid, sizeof event.grid);
        memcpy(event.block, record->block, sizeof event.block);
    }
    return event;
}

/* A call that issues much work, as a graph's launch does, costs the host no more than one launch.
 * The host's access to managed memory belongs to no stream. */
static void add_work(GxProgramClock *self, const GxLogRecord *record)
{
    const GxCardRates *rates = &self->rates;
    Gpu *gpu = &self->gpus[record->stream.device];
    gboolean blocks_host = gx_log_record_blocks_host(record),
             has_stream = !blocks_host || record->work != GX_WORK_MIGRATION_TO_HOST;
    double *queued_ms = &gpu->queued_ms[gpu->n_queued++ % QUEUE_LENGTH];
    self->calls_ms += fmax(*queued_ms - now_ms(self), 0);
    double ready_ms = fmax(now_ms(self) + fmax(rates->launch_us - rates->next_launch_us, 0) / 1000,
                           has_stream ? stream_ready_ms(self, record->stream) : 0);
    if (self->is_in_call && !self->has_issued)
        self->calls_ms += rates->launch_call_us / 1000;
    self->has_issued = TRUE;

    Demand demand = demand_of(self, record);
    GxExecEvent event = describe_work(self, record, demand);
    demand.ms += event.unfinished ? 0 : rates->next_launch_us / 1000;
    schedule(self, gpu, demand, ready_ms, &event);
    *queued_ms = event.end_ms;
    gpu->is_warm = event.kind == GX_EVENT_KERNEL;
    if (has_stream)
        extend_stream(self, record->stream, event.end_ms);
    if (blocks_host)
        wait_until(self, event.end_ms);
    if (record->work != GX_WORK_HOST_FUNCTION)
        self->callbacks.add_event(&event, record, self->callbacks.data);
}

static void end_call(GxProgramClock *self)
{
    if (!self->is_in_call)
        return;
    self->calls_ms += self->has_issued ? 0 : CALL_MS;
    self->call.end_ms = now_ms(self);
    self->is_in_call = FALSE;
    GxExecEvent event = self->call;
    self->callbacks.add_event(&event, NULL, self->callbacks.data);
}

static void begin_call(GxProgramClock *self, const GxLogRecord *record)
{
    end_call(self);
    self->call = (GxExecEvent){.kind = GX_EVENT_CALL,
                               .start_ms = now_ms(self),
                               .name = record->name,
                               .file = record->file,
                               .line = record->line,
                               .call = self->call.call + 1,
                               .estimated = TRUE};
    self->is_in_call = TRUE;
    self->has_issued = FALSE;
    if (record->flags & GX_CALL_ALLOCATES)
        self->calls_ms += ALLOCATION_MS;
}

static void record_event(GxProgramClock *self, const GxLogRecord *record)
{
    double ms = fmax(stream_ready_ms(self, record->stream), now_ms(self));
    if (record->id == self->events->len + 1)
        g_array_append_val(self->events, ms);
    extend_stream(self, record->stream, ms);
}

static gboolean is_number(double value)
{
    return value >= 0 && value <= LARGEST_NUMBER;
}

void gx_program_clock_add(GxProgramClock *clock, const GxLogRecord *record)
{
    GxLoggedStream stream = record->stream;
    if (stream.device >= GX_EXEC_MAX_GPUS || record->work >= GX_N_WORK_KINDS ||
        !is_number(record->host_ms) || !is_number(record->bytes) || !is_number(record->amount))
        return;
    clock->host_ms = fmax(clock->host_ms, record->host_ms);
    switch (record->kind) {
    case GX_RECORD_CALL:
        begin_call(clock, record);
        break;
    case GX_RECORD_RETURN:
        end_call(clock);
        break;
    case GX_RECORD_WORK:
        add_work(clock, record);
        break;
    case GX_RECORD_EVENT:
        record_event(clock, record);
        break;
    case GX_RECORD_STREAM_WAITS:
        extend_stream(clock, stream, gx_program_clock_event_ms(clock, record->id));
        break;
    case GX_RECORD_WAIT_FOR_EVENT:
        wait_until(clock, gx_program_clock_event_ms(clock, record->id));
        break;
    case GX_RECORD_WAIT_FOR_STREAM:
        wait_until(clock, stream_ready_ms(clock, stream));
        break;
    case GX_RECORD_WAIT_FOR_DEVICE:
        wait_until(clock, clock->gpus[stream.device].all_ms);
        break;
    default:
        break;
    }
}

double gx_program_clock_calls_ms(const GxProgramClock *clock)
{
    return clock->calls_ms;
}

double gx_program_clock_event_ms(const GxProgramClock *clock, guint32 event)
{
    return event > 0 && event <= clock->events->len
               ? g_array_index(clock->events, double, event - 1)
               : 0;
}

double gx_program_clock_finish(GxProgramClock *clock, double host_ms)
{
    end_call(clock);
    if (is_number(host_ms))
        clock->host_ms = fmax(clock->host_ms, host_ms);
    double end_ms = now_ms(clock);
    for (int i = 0; i < GX_EXEC_MAX_GPUS; i++)
        end_ms = fmax(end_ms, clock->gpus[i].all_ms);
    return end_ms;
}
