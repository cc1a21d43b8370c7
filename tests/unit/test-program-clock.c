/* The virtual clock of a whole program: what waits for what, and what overlaps. */
#include "common/device/device-rates.h"
#include "runner/exec/clock/program-clock.h"
#include "support/helpers.h"

/* Launching and waiting cost microseconds, and all the work here takes milliseconds. */
#define assert_ms(actual, expected) g_assert_cmpfloat_with_epsilon(actual, expected, 0.1)
#define WHOLE_CARD 100000

static const GxLoggedStream legacy = {0}, first = {.id = 1}, second = {.id = 2},
                            non_blocking = {.id = 3, .is_non_blocking = TRUE},
                            other_gpu = {.id = 4, .device = 1};

typedef struct {
    GxDevice *device;
    GxCardRates rates;
    GxProgramClock *clock;
    GxExecEvent work, call; /* the latest of each */
    double host_ms;
    guint32 n_events;
} Fixture;

/* These tests put a kernel's time into its `bytes`. */
static double time_kernel(const GxLogRecord *record, gboolean is_warm, gpointer data)
{
    return record->bytes;
}

static void keep_event(GxExecEvent *event, const GxLogRecord *record, gpointer data)
{
    Fixture *self = data;
    g_assert_true(event->estimated);
    *(record ? &self->work : &self->call) = *event;
}

static void set_up(Fixture *self, gconstpointer copy_engines)
{
    self->device = gx_device_copy(gx_machine_device(test_machine(), "emulator", NULL));
    self->device->copy_engines = GPOINTER_TO_INT(copy_engines);
    self->rates = gx_device_rates(self->device);
    self->clock = gx_program_clock_new(
        self->device,
        &(GxClockCallbacks){.time_kernel = time_kernel, .add_event = keep_event, .data = self});
}

static void tear_down(Fixture *self, gconstpointer data)
{
    gx_program_clock_free(self->clock);
    gx_device_free(self->device);
}

/* Logs a call that does one thing, and returns when the call returns. */
static double call(Fixture *self, GxLogRecord record)
{
    GxLogRecord records[] = {{.kind = GX_RECORD_CALL, .line = 7}, record, {GX_RECORD_RETURN}};
    for (gsize i = 0; i < G_N_ELEMENTS(records); i++) {
        records[i].host_ms = self->host_ms;
        gx_program_clock_add(self->clock, &records[i]);
    }
    return self->call.end_ms;
}

/* These two return when the work starts. */
static double launch(Fixture *self, GxLoggedStream stream, double ms, gint64 blocks)
{
    call(self, (GxLogRecord){.kind = GX_RECORD_WORK,
                             .work = GX_WORK_KERNEL,
                             .stream = stream,
                             .bytes = ms,
                             .grid = {(guint32)blocks, 1, 1},
                             .block = {32, 1, 1}});
    return self->work.start_ms;
}

/* `ms` is the copy's time from pinned memory. */
static double copy(Fixture *self, GxLoggedStream stream, GxLoggedWorkKind kind, double ms,
                   guint8 flags)
{
    double rate = kind == GX_WORK_UPLOAD ? self->rates.upload_gbytes_per_s
                                         : self->rates.download_gbytes_per_s;
    call(self, (GxLogRecord){.kind = GX_RECORD_WORK,
                             .work = kind,
                             .flags = flags,
                             .stream = stream,
                             .bytes = ms * rate * 1e6});
    return self->work.start_ms;
}

static guint32 record_event(Fixture *self, GxLoggedStream stream)
{
    call(self, (GxLogRecord){.kind = GX_RECORD_EVENT, .stream = stream, .id = ++self->n_events});
    return self->n_events;
}

static void test_host_waits(Fixture *self, gconstpointer data)
{
    self->host_ms = 3;
    assert_ms(launch(self, legacy, 10, WHOLE_CARD), 3);
    assert_ms(self->call.end_ms, 3);
    g_assert_cmpuint(self->work.launch, ==, 1);
    g_assert_cmpuint(self->work.line, ==, 7);
    g_assert_cmpuint(self->work.call, ==, self->call.call);

    /* The host works for 4 ms beside the kernel, and waits for the other 6. */
    self->host_ms = 7;
    assert_ms(call(self, (GxLogRecord){.kind = GX_RECORD_WAIT_FOR_DEVICE}), 13);
    assert_ms(gx_program_clock_calls_ms(self->clock), 6);
    launch(self, legacy, 5, 1);
    assert_ms(gx_program_clock_finish(self->clock, 8), 18);
}

static void test_default_stream(Fixture *self, gconstpointer data)
{
    assert_ms(launch(self, first, 10, 1), 0);
    assert_ms(launch(self, first, 10, 1), 10);
    assert_ms(launch(self, second, 5, 1), 0);
    assert_ms(launch(self, legacy, 10, 1), 20);
    assert_ms(launch(self, second, 5, 1), 30);
    assert_ms(launch(self, non_blocking, 50, 1), 0);
    assert_ms(launch(self, other_gpu, 70, WHOLE_CARD), 0);
    assert_ms(call(self, (GxLogRecord){.kind = GX_RECORD_WAIT_FOR_STREAM, .stream = legacy}), 35);
    assert_ms(call(self, (GxLogRecord){.kind = GX_RECORD_WAIT_FOR_DEVICE}), 50);
}

static void test_events(Fixture *self, gconstpointer data)
{
    guint32 start = record_event(self, first);
    launch(self, first, 10, 1);
    guint32 end = record_event(self, first);
    launch(self, first, 10, 1);
    assert_ms(gx_program_clock_event_ms(self->clock, end) -
                  gx_program_clock_event_ms(self->clock, start),
              10);
    call(self, (GxLogRecord){.kind = GX_RECORD_STREAM_WAITS, .stream = other_gpu, .id = end});
    assert_ms(launch(self, other_gpu, 1, 1), 10);
    assert_ms(call(self, (GxLogRecord){.kind = GX_RECORD_WAIT_FOR_EVENT, .id = end}), 10);
}

static void test_kernels_share_the_sms(Fixture *self, gconstpointer data)
{
    gint64 half = self->device->sm_count / 2;
    assert_ms(launch(self, first, 10, half), 0);
    assert_ms(launch(self, second, 4, half), 0);
    assert_ms(launch(self, non_blocking, 4, half), 4);
    assert_ms(launch(self, second, 1, WHOLE_CARD), 10);
}

static void test_copies_overlap(Fixture *self, gconstpointer copy_engines)
{
    assert_ms(copy(self, first, GX_WORK_UPLOAD, 10, 0), 0);
    assert_ms(launch(self, first, 2, WHOLE_CARD), 10);
    assert_ms(copy(self, second, GX_WORK_UPLOAD, 10, 0), 10);
    assert_ms(launch(self, non_blocking, 5, WHOLE_CARD), 0);
    gboolean is_duplex = GPOINTER_TO_INT(copy_engines) > 1;
    assert_ms(copy(self, first, GX_WORK_DOWNLOAD, 4, 0), is_duplex ? 12 : 20);
    double both = self->rates.upload_gbytes_per_s + self->rates.download_gbytes_per_s;
    assert_ms(self->work.end_ms - self->work.start_ms,
              is_duplex ? 4 * both / self->rates.duplex_gbytes_per_s : 4);
    assert_ms(self->call.end_ms, 0);
}

static void test_copies_that_block(Fixture *self, gconstpointer data)
{
    launch(self, legacy, 5, 1);
    copy(self, legacy, GX_WORK_DOWNLOAD, 10, GX_WORK_IS_SYNCHRONOUS);
    assert_ms(self->call.end_ms, 15);
    copy(self, first, GX_WORK_UPLOAD, 10, GX_WORK_IS_PAGEABLE);
    assert_ms(self->call.end_ms,
              15 + 10 * self->rates.upload_gbytes_per_s / self->rates.pageable_upload_gbytes_per_s);
}

static void test_full_queue(Fixture *self, gconstpointer data)
{
    for (int i = 0; i < 1500; i++)
        launch(self, legacy, 1, 1);
    g_assert_cmpfloat_with_epsilon(self->call.end_ms, 500, 5);
    g_assert_cmpfloat_with_epsilon(self->work.end_ms, 1500, 15);
}

static void test_damaged_records(Fixture *self, gconstpointer data)
{
    launch(self, (GxLoggedStream){.device = 999}, 10, 1);
    launch(self, legacy, -1, 1);
    call(self, (GxLogRecord){.kind = GX_RECORD_WAIT_FOR_EVENT, .id = 12});
    call(self, (GxLogRecord){.kind = 200});
    g_assert_cmpuint(self->work.launch, ==, 0);
    assert_ms(gx_program_clock_finish(self->clock, -1), 0);
}

static void add(const char *path, void (*test)(Fixture *, gconstpointer), int copy_engines)
{
    g_test_add(path, Fixture, GINT_TO_POINTER(copy_engines), set_up, test, tear_down);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    add("/program-clock/host-waits", test_host_waits, 2);
    add("/program-clock/default-stream", test_default_stream, 2);
    add("/program-clock/events", test_events, 2);
    add("/program-clock/kernels-share-the-sms", test_kernels_share_the_sms, 2);
    add("/program-clock/copies/two-engines", test_copies_overlap, 2);
    add("/program-clock/copies/one-engine", test_copies_overlap, 1);
    add("/program-clock/copies/that-block", test_copies_that_block, 2);
    add("/program-clock/full-queue", test_full_queue, 2);
    add("/program-clock/damaged-records", test_damaged_records, 2);
    return test_run();
}
