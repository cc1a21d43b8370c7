#include "runner/exec/clock/log-reader.h"

#include "common/util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_NAME_BYTES 4096

struct GxLogReader {
    GxExecSession *session;
    int fd;
    const GxCallLog *log;
    gint64 read;
    GxProgramClock *clock;
    double (*time_kernel)(const GxLogRecord *, gboolean, gpointer);
    gpointer data;
    GHashTable *strings; /* an offset in the log's text → the session's index for it */
    gboolean has_work, has_library, has_explained;
};

/* Returns a copy of a text in the log, or NULL. */
static char *text_at(const GxLogReader *self, gint64 offset)
{
    if (offset <= 0 || offset >= GX_LOG_TEXT_BYTES)
        return NULL;
    g_autofree char *text =
        g_strndup(self->log->text + offset, MIN(GX_LOG_TEXT_BYTES - offset, MAX_NAME_BYTES));
    return g_utf8_make_valid(text, -1);
}

static guint32 intern(GxLogReader *self, guint32 offset)
{
    gpointer index = NULL;
    if (!g_hash_table_lookup_extended(self->strings, GUINT_TO_POINTER(offset), NULL, &index)) {
        g_autofree char *text = text_at(self, offset);
        index = GUINT_TO_POINTER(gx_exec_session_intern(self->session, text));
        g_hash_table_insert(self->strings, GUINT_TO_POINTER(offset), index);
    }
    return GPOINTER_TO_UINT(index);
}

/* Scripts read these names, so they stay in English. */
static const char *default_name(const GxLogRecord *record)
{
    if (!record)
        return "call";
    if (record->work == GX_WORK_MIGRATION_TO_DEVICE || record->work == GX_WORK_MIGRATION_TO_HOST)
        return "migration";
    if (record->work == GX_WORK_KERNEL || record->work == GX_WORK_LIBRARY)
        return "kernel";
    return record->work == GX_WORK_SET ? "memset" : "memcpy";
}

static void add_event(GxExecEvent *event, const GxLogRecord *record, gpointer data)
{
    GxLogReader *self = data;
    self->has_work |= record != NULL;
    self->has_library |= record && record->work == GX_WORK_LIBRARY;
    event->file = intern(self, event->file);
    event->name = intern(self, event->name);
    if (event->name == 0)
        event->name = gx_exec_session_intern(self->session, default_name(record));
    gx_exec_session_add_event(self->session, event);
}

static double pass_kernel_on(const GxLogRecord *record, gboolean is_warm, gpointer data)
{
    GxLogReader *self = data;
    return self->time_kernel(record, is_warm, self->data);
}

GxLogReader *gx_log_reader_new(GxExecSession *session,
                               double (*time_kernel)(const GxLogRecord *, gboolean, gpointer),
                               gpointer data, GError **error)
{
    /* The seal keeps the program from shortening the file, which would crash the runner. */
    int fd = memfd_create("call-log", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *log = fd >= 0 && ftruncate(fd, sizeof(GxCallLog)) == 0 &&
                        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0
                    ? mmap(NULL, sizeof(GxCallLog), PROT_READ, MAP_SHARED, fd, 0)
                    : MAP_FAILED;
    if (log == MAP_FAILED) {
        g_set_error(error, GX_ERROR, GX_ERROR_FAILED, _("The log of calls cannot be opened: %s."),
                    g_strerror(errno));
        if (fd >= 0)
            close(fd);
        return NULL;
    }
    GxLogReader *self = g_new(GxLogReader, 1);
    *self = (GxLogReader){.session = session,
                          .fd = fd,
                          .log = log,
                          .time_kernel = time_kernel,
                          .data = data,
                          .strings = g_hash_table_new(NULL, NULL)};
    self->clock = gx_program_clock_new(
        session->device,
        &(GxClockCallbacks){.time_kernel = pass_kernel_on, .add_event = add_event, .data = self});
    return self;
}

void gx_log_reader_free(GxLogReader *self)
{
    gx_program_clock_free(self->clock);
    g_hash_table_unref(self->strings);
    munmap((void *)self->log, sizeof(GxCallLog));
    close(self->fd);
    g_free(self);
}

int gx_log_reader_fd(const GxLogReader *self)
{
    return self->fd;
}

static void read_records(GxLogReader *self)
{
    gint64 written = __atomic_load_n(&self->log->written, __ATOMIC_ACQUIRE);
    for (gint64 end = MIN(written, self->read + GX_LOG_CAPACITY); self->read < end; self->read++) {
        GxLogRecord record = self->log->records[self->read % GX_LOG_CAPACITY];
        gx_program_clock_add(self->clock, &record);
    }
}

GxMessage *gx_log_reader_answer(GxLogReader *self, JsonObject *question)
{
    read_records(self);
    if (self->has_work && gx_json_flag(question, "is_shown") && !self->has_explained) {
        self->has_explained = TRUE;
        gx_exec_session_remark(self->session, NULL, 0,
                               _("The program reads the time. Its times for the GPU are estimates "
                                 "for the %s, not measurements. Its times for the CPU are real."),
                               gx_device_card(self->session->device));
    }
    double start_ms =
               gx_program_clock_event_ms(self->clock, (guint32)gx_json_int(question, "start", 0)),
           end_ms =
               gx_program_clock_event_ms(self->clock, (guint32)gx_json_int(question, "end", 0));
    GxMessage *answer = gx_message_new("time");
    gx_json_set_number(answer->body, "calls_ms", gx_program_clock_calls_ms(self->clock));
    gx_json_set_number(answer->body, "elapsed_ms", end_ms - start_ms);
    return answer;
}

void gx_log_reader_finish(GxLogReader *self)
{
    read_records(self);
    self->session->duration_ms = gx_program_clock_finish(self->clock, self->log->end_ms);
    if (self->has_explained && self->has_library)
        gx_exec_session_remark(self->session, NULL, 0, "%s",
                               _("The times of library calls are rough figures, from their "
                                 "arithmetic and the size of their arrays."));
}

void gx_log_reader_show_progress(const GxLogReader *self)
{
    gint64 launches = __atomic_load_n(&self->log->launches, __ATOMIC_RELAXED),
           blocks = __atomic_load_n(&self->log->blocks, __ATOMIC_RELAXED),
           done = __atomic_load_n(&self->log->blocks_done, __ATOMIC_RELAXED);
    g_autofree char *kernel = text_at(self, __atomic_load_n(&self->log->running, __ATOMIC_RELAXED));
    double share = blocks > 0 ? CLAMP((double)done / (double)blocks, 0, 1) : 0;
    if (launches > 0)
        gx_exec_session_set_progress(
            self->session, launches, kernel,
            __atomic_load_n(&self->log->is_running, __ATOMIC_RELAXED) ? share : NAN);
}
