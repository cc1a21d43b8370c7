#include "program/cli/program-console.h"

#include "common/cxx/diagnostic.h"
#include "program/cli/terminal.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define INPUT_BYTES (64 << 10)
#define MAX_PENDING_BYTES (256 << 10)
#define TICK_MS 250
/* Progress is shown once a launch has kept the program quiet for this long. */
#define QUIET_US ((gint64)2 * G_USEC_PER_SEC)

static void hide_progress(GxProgramConsole *self)
{
    if (self->shows_progress)
        (void)fputs(GX_CLEAR_LINE, stderr);
    self->shows_progress = FALSE;
}

static gboolean write_all(int fd, const char *data, gsize length)
{
    for (gssize written; length > 0; data += MAX(written, 0), length -= MAX(written, 0)) {
        written = write(fd, data, length);
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){fd, POLLOUT}, 1, -1);
        else if (written < 0 && errno != EINTR)
            return FALSE;
    }
    return TRUE;
}

static void on_output(GBytes *bytes, gboolean is_stderr, gpointer data)
{
    GxProgramConsole *self = data;
    gsize length = 0;
    const char *text = g_bytes_get_data(bytes, &length);
    if (length == 0 || self->output_error)
        return;
    hide_progress(self);
    self->quiet_since_us = g_get_monotonic_time();
    if (is_stderr || self->shares_line)
        self->is_mid_line = text[length - 1] != '\n';
    if (!write_all(is_stderr ? STDERR_FILENO : STDOUT_FILENO, text, length) && !is_stderr) {
        self->output_error = errno;
        gx_exec_request_stop(self->request);
    }
}

/* A job in the background would be suspended for reading its terminal. */
static gboolean may_read(const GxProgramConsole *self)
{
    pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return self->request->phase == GX_EXEC_RUNNING && !self->input_has_ended &&
           self->request->pending_input < MAX_PENDING_BYTES &&
           (foreground < 0 || foreground == getpgrp());
}

static gboolean on_input(int fd, GIOCondition condition, gpointer data)
{
    GxProgramConsole *self = data;
    if (!may_read(self)) {
        self->reader = 0;
        return G_SOURCE_REMOVE;
    }
    g_autofree char *chunk = g_malloc(INPUT_BYTES);
    gssize length = read(fd, chunk, INPUT_BYTES);
    if (length > 0) {
        gx_exec_request_send_input(self->request, chunk, length);
    } else if (length == 0 || (errno != EAGAIN && errno != EINTR)) {
        gx_exec_request_end_input(self->request);
        self->input_has_ended = TRUE;
    }
    return G_SOURCE_CONTINUE;
}

static void resume_input(GxProgramConsole *self)
{
    if (!self->reader && may_read(self))
        self->reader = g_unix_fd_add(STDIN_FILENO, G_IO_IN, on_input, self);
}

static gboolean on_tick(gpointer data)
{
    GxProgramConsole *self = data;
    const GxExecRequest *request = self->request;
    resume_input(self);
    hide_progress(self);
    if (request->phase == GX_EXEC_RUNNING && request->kernel && request->share < 1 &&
        !self->is_mid_line && g_get_monotonic_time() > self->quiet_since_us + QUIET_US &&
        tcgetpgrp(STDERR_FILENO) == getpgrp())
        self->shows_progress = fprintf(stderr, _("Launch %s, %.40s: %d%%"),
                                       gx_format_count((double)request->launch).text,
                                       request->kernel, (int)(100 * request->share)) > 0;
    return G_SOURCE_CONTINUE;
}

static void on_changed(GxExecRequest *request, const GxMessage *reply, gpointer data)
{
    GxProgramConsole *self = data;
    const GArray *messages = request->report->messages;
    for (; self->n_messages < messages->len; self->n_messages++) {
        g_autofree char *text =
            gx_diagnostic_to_string(&g_array_index(messages, GxDiagnostic, self->n_messages));
        gx_cli_printerr("%s", text);
    }
    if (gx_message_is(reply, "phase"))
        self->quiet_since_us = g_get_monotonic_time();
    self->is_done = request->outcome != GX_OUTCOME_RUNNING;
    resume_input(self);
}

static gboolean are_outputs_the_same(void)
{
    struct stat output, error;
    return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
           output.st_dev == error.st_dev && output.st_ino == error.st_ino;
}

void gx_program_console_start(GxProgramConsole *self, GxClient *client, GxExecJob *job)
{
    self->shares_line = are_outputs_the_same();
    GxExecRequestOptions options = {.changed = on_changed,
                                    .output = on_output,
                                    .data = self,
                                    .stdin_is_terminal = isatty(STDIN_FILENO),
                                    .stdout_is_terminal = isatty(STDOUT_FILENO),
                                    .merges_output = self->shares_line};
    self->request = gx_exec_request_start(client, job, &options);
    self->ticker = g_timeout_add(TICK_MS, on_tick, self);
}

static gboolean on_interrupt(gpointer request)
{
    gx_exec_request_stop(request);
    return G_SOURCE_REMOVE;
}

void gx_program_console_wait(GxProgramConsole *self)
{
    gx_cli_wait(&self->is_done, on_interrupt, self->request);
    hide_progress(self);
    const GxExecReport *report = self->request->report;
    if (self->is_mid_line &&
        (isatty(STDERR_FILENO) || report->ending ||
         report->findings->len + report->remarks->len + report->events->len > 0))
        (void)fputc('\n', stderr);
}

void gx_program_console_clear(GxProgramConsole *self)
{
    g_clear_handle_id(&self->reader, g_source_remove);
    g_clear_handle_id(&self->ticker, g_source_remove);
    g_clear_pointer(&self->request, gx_exec_request_free);
}
