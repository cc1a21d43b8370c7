#include "cudart/clock/call-log.h"

#include "common/util/error.h"
#include "cudart/base/session.h"
#include "cudart/clock/host-delays.h"
#include "cudart/clock/kernel-clock.h"
#include "cudart/clock/timer-check.h"
#include "engine/emulator/grid.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define WATCH_MS 20

static struct {
    GRecMutex mutex;
    GxCallLog *log;
    GHashTable *offsets; /* a name's address → its offset in the log's text */
    gsize text_bytes;
    gint64 written, read; /* how many records; the runner has read the first `read` */
    guint32 n_events;

    int pauses, calls, works; /* how deeply each is nested */
    gint64 n_calls, n_uploads;
    double host_ms;    /* up to the last pause */
    double console_ms; /* of waiting for input and output, which only the program's timers show */
    double resumed_ms; /* the real time at which that pause ended */
    double calls_ms;   /* the modelled time of the calls that the runner has read */

    GxCallSite site; /* of the current call */
    gint64 work;     /* the index of the running work's record */
    double work_ms;  /* the real time at which it began */
} self;

#define LOCK G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&self.mutex)

static double real_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + (double)now.tv_nsec / 1e6;
}

static double host_ms(void)
{
    return self.pauses > 0 ? self.host_ms : self.host_ms + (real_ms() - self.resumed_ms);
}

/* It takes no lock and allocates nothing, so a snapshot can be forked at any time. */
static gpointer watch(gpointer data)
{
    for (;;) {
        guint64 started = 0, total = 0;
        g_usleep((gulong)WATCH_MS * 1000);
        gx_grid_progress(&started, &total);
        __atomic_store_n(&self.log->blocks, (gint64)total, __ATOMIC_RELAXED);
        __atomic_store_n(&self.log->blocks_done, (gint64)started, __ATOMIC_RELAXED);
        gx_host_delays_watch(WATCH_MS);
    }
    return NULL;
}

/* The program's signals must go to its own threads. */
static void start_watching(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    GThread *thread = g_thread_try_new("watch", watch, NULL, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    g_clear_pointer(&thread, g_thread_unref);
}

gboolean gx_call_log_start(GError **error)
{
    self.log =
        mmap(NULL, sizeof *self.log, PROT_READ | PROT_WRITE, MAP_SHARED, GX_LOADER_LOG_FD, 0);
    if (self.log == MAP_FAILED)
        return gx_fail(error, GX_ERROR_FAILED, _("The log of calls cannot be opened: %s."),
                       g_strerror(errno));
    close(GX_LOADER_LOG_FD);
    self.offsets = g_hash_table_new(NULL, NULL);
    self.text_bytes = 1;
    gx_host_delays_start();
    start_watching();
    gx_host_delays_begin(real_ms());
    self.resumed_ms = real_ms();
    return TRUE;
}

void gx_call_log_finish(void)
{
    LOCK;
    gx_call_log_pause();
    self.log->end_ms = self.host_ms;
    gx_call_log_resume();
    gx_timer_check_finish();
}

void gx_call_log_pause(void)
{
    LOCK;
    if (self.pauses++ > 0)
        return;
    double now_ms = real_ms(), stretch_ms = now_ms - self.resumed_ms;
    GxHostDelays delays = gx_host_delays_end(now_ms, stretch_ms);
    /* The delays come from different clocks, and may add up to more than the stretch. */
    self.host_ms += fmax(stretch_ms - delays.no_core_ms - delays.console_ms, 0);
    self.console_ms += delays.console_ms;
}

void gx_call_log_resume(void)
{
    LOCK;
    if (--self.pauses > 0)
        return;
    gx_host_delays_begin(real_ms());
    self.resumed_ms = real_ms();
}

/* Has the runner read all the records, and returns the time between two events if `start` is not 0.
 * `is_shown` says that the program gets to see a time. */
static double ask_runner(gboolean is_shown, guint32 start, guint32 end)
{
    gx_call_log_pause();
    GxMessage *question = gx_message_new("time");
    json_object_set_boolean_member(question->body, "is_shown", is_shown);
    json_object_set_int_member(question->body, "start", start);
    json_object_set_int_member(question->body, "end", end);
    GxMessage *answer = gx_session_ask(question);
    double elapsed_ms = gx_json_number(answer->body, "elapsed_ms");
    self.calls_ms = fmax(gx_json_number(answer->body, "calls_ms"), self.calls_ms);
    self.read = self.written;
    gx_message_free(answer);
    gx_message_free(question);
    gx_call_log_resume();
    return elapsed_ms;
}

static void append(GxLogRecord record)
{
    if (self.written - self.read == GX_LOG_CAPACITY)
        ask_runner(FALSE, 0, 0);
    record.host_ms = host_ms();
    self.log->records[self.written++ % GX_LOG_CAPACITY] = record;
    __atomic_store_n(&self.log->written, self.written, __ATOMIC_RELEASE);
}

/* Returns 0 for NULL, and once the log's text is full. */
static guint32 offset_of(const char *text)
{
    gsize offset = GPOINTER_TO_SIZE(g_hash_table_lookup(self.offsets, text));
    if (offset > 0 || !text || self.text_bytes + strlen(text) >= GX_LOG_TEXT_BYTES)
        return (guint32)offset;
    offset = self.text_bytes;
    self.text_bytes += g_strlcpy(self.log->text + offset, text, GX_LOG_TEXT_BYTES - offset) + 1;
    g_hash_table_insert(self.offsets, (gpointer)text, GSIZE_TO_POINTER(offset));
    return (guint32)offset;
}

static gboolean allocates(const char *name)
{
    static const char *const prefixes[] = {"cudaMalloc", "cudaFree", "cudaHostAlloc",
                                           "cudaHostRegister", "cudaHostUnregister"};
    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return !g_str_has_suffix(name, "Async");
    return FALSE;
}

void gx_call_log_begin(const char *name, GxCallSite site)
{
    LOCK;
    gx_call_log_pause();
    if (self.calls++ > 0)
        return;
    self.site = site;
    self.n_calls++;
    append((GxLogRecord){.kind = GX_RECORD_CALL,
                         .flags = allocates(name) ? GX_CALL_ALLOCATES : 0,
                         .name = offset_of(name),
                         .file = offset_of(site.file),
                         .line = (guint32)site.line});
}

void gx_call_log_end(void)
{
    LOCK;
    if (--self.calls == 0)
        append((GxLogRecord){.kind = GX_RECORD_RETURN});
    gx_call_log_resume();
}

static void begin_kernel(const GxLoggedWork *work, GxLogRecord *record)
{
    for (guint i = 0; i < 3; i++) {
        record->grid[i] = (guint32)gx_shape_at(&work->grid, i);
        record->block[i] = (guint16)gx_shape_at(&work->block, i);
    }
    record->id = work->snapshot;
    record->flags |= GX_WORK_IS_UNFINISHED;
    self.log->is_running = TRUE;
    self.log->launches++;
    self.log->running = record->name;
    self.log->blocks = 0;
    gx_kernel_clock_begin(gx_shape_volume(&work->block));
}

void gx_call_log_work(GxLoggedStream stream, const GxLoggedWork *work)
{
    LOCK;
    if (self.works++ > 0)
        return;
    GxLogRecord record = {.kind = GX_RECORD_WORK,
                          .work = work->kind,
                          .flags = (guint8)work->flags,
                          .name = offset_of(work->name),
                          .stream = stream,
                          .bytes = work->bytes,
                          .amount = work->flops};
    if (work->kind == GX_WORK_KERNEL)
        begin_kernel(work, &record);
    self.n_uploads += work->kind == GX_WORK_UPLOAD || work->kind == GX_WORK_MIGRATION_TO_DEVICE;
    if (gx_log_record_blocks_host(&record))
        gx_timer_check_wait(FALSE);
    else if (work->kind != GX_WORK_HOST_FUNCTION && self.calls > 0)
        gx_timer_check_work(&record, self.site, self.host_ms);
    append(record);
    self.work = self.written - 1;
    self.work_ms = real_ms();
}

void gx_call_log_work_done(void)
{
    LOCK;
    if (--self.works > 0)
        return;
    self.log->is_running = FALSE;
    if (self.work < self.read)
        return;
    GxLogRecord *record = &self.log->records[self.work % GX_LOG_CAPACITY];
    record->flags &= ~GX_WORK_IS_UNFINISHED;
    if (record->work == GX_WORK_HOST_FUNCTION)
        record->amount = real_ms() - self.work_ms;
    else if (record->work == GX_WORK_KERNEL)
        record->amount = gx_kernel_clock_longest_wait();
}

gint64 gx_call_log_uploads(void)
{
    LOCK;
    return self.n_uploads;
}

gint64 gx_call_log_latest_launch(void)
{
    return self.log->launches;
}

gint64 gx_call_log_next_launch(void)
{
    LOCK;
    return self.works > 0 ? 0 : self.log->launches + 1;
}

guint32 gx_call_log_event(GxLoggedStream stream)
{
    LOCK;
    gx_timer_check_event();
    append((GxLogRecord){.kind = GX_RECORD_EVENT, .stream = stream, .id = ++self.n_events});
    return self.n_events;
}

void gx_call_log_stream_waits(GxLoggedStream stream, guint32 event)
{
    LOCK;
    append((GxLogRecord){.kind = GX_RECORD_STREAM_WAITS, .stream = stream, .id = event});
}

static void log_wait(GxRecordKind kind, GxLoggedStream stream, guint32 event)
{
    LOCK;
    gx_timer_check_wait(TRUE);
    append((GxLogRecord){.kind = kind, .stream = stream, .id = event});
}

void gx_call_log_wait_for_event(guint32 event)
{
    log_wait(GX_RECORD_WAIT_FOR_EVENT, (GxLoggedStream){0}, event);
}

void gx_call_log_wait_for_stream(GxLoggedStream stream)
{
    log_wait(GX_RECORD_WAIT_FOR_STREAM, stream, 0);
}

void gx_call_log_wait_for_device(int device)
{
    log_wait(GX_RECORD_WAIT_FOR_DEVICE, (GxLoggedStream){.device = (guint16)device}, 0);
}

double gx_call_log_elapsed_ms(guint32 start, guint32 end)
{
    LOCK;
    return ask_runner(TRUE, start, end);
}

double gx_call_log_read_timer(const void *caller, gint64 *n_calls)
{
    static gboolean has_read;
    static double latest_ms;
    LOCK;
    gx_call_log_pause();
    /* A host function runs within a call, and the time that it has taken is real. */
    gboolean is_in_work =
        self.works > 0 && self.work >= self.read &&
        self.log->records[self.work % GX_LOG_CAPACITY].work == GX_WORK_HOST_FUNCTION;
    if (self.read < self.written && self.works == 0)
        ask_runner(has_read, 0, 0);
    if (caller && self.calls == 0)
        gx_timer_check_reading(caller, self.host_ms);
    has_read = TRUE;
    *n_calls = self.n_calls;
    double ms = self.host_ms + self.console_ms + self.calls_ms +
                (is_in_work ? real_ms() - self.work_ms : 0);
    gx_call_log_resume();
    return latest_ms = fmax(latest_ms, ms);
}
