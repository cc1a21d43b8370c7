#include "runner/exec/emulated-run.h"

#include "runner/exec/clock/log-reader.h"
#include "runner/exec/launches/launch-remarks.h"
#include "runner/exec/launches/launch-tracer.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

/* More than the loader sends. */
#define MAX_SAMPLES 4096

struct GxEmulatedRun {
    GxExecSession *session;
    /* It is cancelled with the request, and when the run is freed. */
    GCancellable *cancellable;
    gulong cancel_handler;
    gboolean keeps_launches;
    GxLogReader *log; /* NULL until the start, or if it cannot be made */
    int sockets;      /* over which the snapshots' sockets arrive; or -1 */
    GPtrArray *samples, *of_launches;
    GxLaunchCounter *counter;
    GxKernelModules *traced_modules;
    GxLaunchTracer *tracer; /* NULL unless launches are being traced */
    GxKeptLaunches kept;
};

static void pass_cancellation_on(GCancellable *request, gpointer own)
{
    g_cancellable_cancel(own);
}

GxEmulatedRun *gx_emulated_run_new(GxExecSession *session)
{
    GxEmulatedRun *self = g_new(GxEmulatedRun, 1);
    *self = (GxEmulatedRun){
        .session = session,
        .cancellable = g_cancellable_new(),
        .keeps_launches = gx_json_flag(session->request->message->body, "stays_open"),
        .sockets = -1,
        .samples = g_ptr_array_new_with_free_func((GDestroyNotify)gx_launch_sample_free),
        .of_launches = g_ptr_array_new()};
    self->cancel_handler = g_cancellable_connect(
        session->request->cancellable, G_CALLBACK(pass_cancellation_on), self->cancellable, NULL);
    self->counter = gx_launch_counter_new(session, self->cancellable);
    self->traced_modules = gx_kernel_modules_new(session->job, GX_COMPILE_TRACE, self->cancellable);
    return self;
}

void gx_emulated_run_free(GxEmulatedRun *self)
{
    g_cancellable_disconnect(self->session->request->cancellable, self->cancel_handler);
    g_cancellable_cancel(self->cancellable);
    g_clear_pointer(&self->tracer, gx_launch_tracer_finish);
    gx_launch_counter_free(self->counter);
    gx_kernel_modules_free(self->traced_modules);
    g_ptr_array_unref(self->of_launches);
    g_ptr_array_unref(self->samples);
    g_clear_pointer(&self->log, gx_log_reader_free);
    if (self->sockets >= 0)
        close(self->sockets);
    g_object_unref(self->cancellable);
    g_free(self);
}

static GxLaunchSample *sample_with(const GxEmulatedRun *self, gint64 number)
{
    return number > 0 && number <= self->samples->len ? self->samples->pdata[number - 1] : NULL;
}

static double time_kernel(const GxLogRecord *record, gboolean is_warm, gpointer data)
{
    GxEmulatedRun *self = data;
    GxLaunchSample *sample = sample_with(self, record->id);
    if (self->keeps_launches && self->of_launches->len < GX_EXEC_MAX_EVENTS)
        g_ptr_array_add(self->of_launches, sample);
    return gx_launch_counter_time(self->counter, sample, record, is_warm);
}

/* Without these descriptors, the loader says that it cannot start. */
void gx_emulated_run_start(GxEmulatedRun *self, GxMessage *start)
{
    GxExecSession *session = self->session;
    int ends[2];
    self->log = gx_log_reader_new(session, time_kernel, self, NULL);
    if (!self->log || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    self->sockets = ends[0];
    session->descriptors[0] = fcntl(gx_log_reader_fd(self->log), F_DUPFD_CLOEXEC, 0);
    session->descriptors[1] = ends[1];
    json_object_set_boolean_member(start->body, "keep_launches", self->keeps_launches);
    if (!session->job->no_inspect)
        self->tracer = gx_launch_tracer_new(session, self->traced_modules, self->cancellable);
}

/* The loader has sent the socket before its message. Returns NULL if there is none. */
static GxChannel *receive_snapshot(const GxEmulatedRun *self)
{
    int fd = -1;
    union {
        struct cmsghdr header;
        char bytes[CMSG_LEN(sizeof fd)];
    } control = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){.iov_base = (char[]){0}, .iov_len = 1},
                             .msg_iovlen = 1,
                             .msg_control = control.bytes,
                             .msg_controllen = sizeof control.bytes};
    if (recvmsg(self->sockets, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) != 1 ||
        control.header.cmsg_type != SCM_RIGHTS || control.header.cmsg_len != CMSG_LEN(sizeof fd))
        return NULL;
    memcpy(&fd, CMSG_DATA(&control.header), sizeof fd);
    return gx_channel_new_for_socket(fd, NULL);
}

static void add_sample(GxEmulatedRun *self, JsonObject *body)
{
    if (self->samples->len == MAX_SAMPLES)
        return;
    GxLaunchSample *sample =
        gx_launch_sample_new(body, self->samples, self->session->job->sources->len,
                             gx_json_flag(body, "has_snapshot") ? receive_snapshot(self) : NULL,
                             1 + (self->tracer != NULL) + self->keeps_launches);
    if (!sample)
        return;
    g_ptr_array_add(self->samples, sample);
    gx_launch_counter_add(self->counter, sample);
    if (self->tracer)
        gx_launch_tracer_add(self->tracer, sample);
}

void gx_emulated_run_handle(GxEmulatedRun *self, const GxMessage *message)
{
    if (self->sockets < 0)
        return;
    if (gx_message_is(message, "time")) {
        g_autoptr(GxMessage) answer = gx_log_reader_answer(self->log, message->body);
        gx_channel_send(self->session->channel, answer, self->cancellable, NULL);
    } else if (gx_message_is(message, "sample")) {
        add_sample(self, message->body);
    } else if (gx_message_is(message, "result-copied") && self->tracer) {
        gx_launch_tracer_note_copied(self->tracer, gx_json_int(message->body, "launch", 0));
    } else if (gx_message_is(message, "sample-end")) {
        GxLaunchSample *sample = sample_with(self, gx_json_int(message->body, "sample", 0));
        g_autoptr(GxChannel) snapshot = receive_snapshot(self);
        if (sample && snapshot)
            gx_launch_sample_set_end(sample, g_steal_pointer(&snapshot));
    }
}

void gx_emulated_run_show_progress(const GxEmulatedRun *self)
{
    if (self->log)
        gx_log_reader_show_progress(self->log);
}

void gx_emulated_run_finish(GxEmulatedRun *self)
{
    if (!self->log)
        return;
    g_clear_pointer(&self->tracer, gx_launch_tracer_finish);
    gx_log_reader_finish(self->log);
    gx_launch_counter_wait(self->counter, self->samples);
    gx_launch_remarks_send(self->session, self->samples);
    self->kept = (GxKeptLaunches){.samples = self->samples,
                                  .of_launches = self->of_launches,
                                  .modules = self->traced_modules,
                                  .counter = self->counter};
}

const GxKeptLaunches *gx_emulated_run_kept(const GxEmulatedRun *self)
{
    return self->kept.samples ? &self->kept : NULL;
}
