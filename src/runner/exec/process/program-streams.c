#include "runner/exec/process/program-streams.h"

#include "common/util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <termios.h>
#include <unistd.h>

#define CHUNK_BYTES (64 << 10)
/* How much output may be on its way to the client. */
#define WINDOW_BYTES (512 << 10)
#define MAX_REPLIES 64
/* More than a pipe holds. A child of the program may go on printing after the program's end. */
#define LAST_BYTES (2 << 20)
/* A terminal drops the end of a line that is longer than 4,095 bytes. */
#define TERMINAL_LINE_BYTES 1024
#define END_OF_FILE 4   /* Ctrl+D */
#define LITERAL_NEXT 22 /* Ctrl+V */

struct GxProgramStreams {
    const GxRequest *request;
    int fds[3]; /* our ends; -1 once closed */
    int wake;
    gboolean input_is_terminal;
    GThread *thread;

    GMutex mutex;      /* guards the members below */
    GByteArray *input; /* not written yet */
    gint64 input_owed; /* the bytes of the client's that `input` stands for */
    gboolean input_has_ended, is_finishing;
    gint64 unconfirmed_bytes, unconfirmed_replies;
};

/* The terminal changes no byte and echoes nothing. It is there because the C library buffers by
 * lines, and shows a prompt before it reads, only on a terminal. */
static gboolean open_terminal(int *ours, int *theirs)
{
    char name[64];
    *ours = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    *theirs = *ours >= 0 && unlockpt(*ours) == 0 && ptsname_r(*ours, name, sizeof name) == 0
                  ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC)
                  : -1;
    struct termios settings;
    if (*theirs < 0 || tcgetattr(*theirs, &settings) != 0) {
        close(*ours);
        close(*theirs);
        return FALSE;
    }
    settings.c_iflag = settings.c_oflag = 0;
    settings.c_lflag = ICANON | IEXTEN;
    memset(settings.c_cc, _POSIX_VDISABLE, sizeof settings.c_cc);
    settings.c_cc[VEOF] = END_OF_FILE;
    settings.c_cc[VLNEXT] = LITERAL_NEXT;
    settings.c_cc[VMIN] = 1;
    tcsetattr(*theirs, TCSANOW, &settings);
    return TRUE;
}

static gboolean open_stream(GxProgramStreams *self, int number, gboolean as_terminal, int *theirs)
{
    int *ours = &self->fds[number], ends[2] = {-1, -1};
    if (as_terminal && open_terminal(ours, theirs)) {
        self->input_is_terminal |= number == STDIN_FILENO;
    } else {
        G_GNUC_UNUSED int status = pipe2(ends, O_CLOEXEC);
        *ours = ends[number == STDIN_FILENO];
        *theirs = ends[number != STDIN_FILENO];
    }
    return *ours >= 0 && fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
}

static void close_stream(GxProgramStreams *self, int number)
{
    if (self->fds[number] >= 0)
        close(self->fds[number]);
    self->fds[number] = -1;
}

/* Returns how many bytes were sent. */
static gsize pass_output(GxProgramStreams *self, int number)
{
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    gssize length = TEMP_FAILURE_RETRY(read(self->fds[number], chunk, CHUNK_BYTES));
    if (length == 0 || (length < 0 && errno != EAGAIN))
        close_stream(self, number);
    if (length <= 0)
        return 0;
    g_mutex_lock(&self->mutex);
    self->unconfirmed_bytes += length;
    self->unconfirmed_replies++;
    g_mutex_unlock(&self->mutex);

    g_autoptr(GxMessage) reply = gx_message_new("output");
    json_object_set_int_member(reply->body, "stream", number);
    g_ptr_array_add(reply->blobs, g_bytes_new_static(chunk, length));
    gx_request_reply(self->request, reply, NULL);
    return length;
}

/* Input for a program that has closed its end is dropped, and the client gets no more credit. */
static void pass_input(GxProgramStreams *self, gboolean is_closed)
{
    g_mutex_lock(&self->mutex);
    GByteArray *input = self->input;
    gssize written = is_closed ? 0 : write(self->fds[STDIN_FILENO], input->data, input->len);
    if (is_closed || (written < 0 && errno != EAGAIN && errno != EINTR))
        close_stream(self, STDIN_FILENO);
    g_byte_array_remove_range(input, 0, MAX(written, 0));
    gint64 credit = MAX(self->input_owed - (gint64)input->len, 0);
    self->input_owed -= credit;
    g_mutex_unlock(&self->mutex);

    g_autoptr(GxMessage) reply = gx_message_new("credit");
    json_object_set_int_member(reply->body, "bytes", credit);
    if (credit > 0)
        gx_request_reply(self->request, reply, NULL);
}

/* Fills in what to wait for. Returns FALSE once the program has ended. */
static gboolean prepare_poll(GxProgramStreams *self, struct pollfd fds[4])
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    /* Closing a terminal would discard the input that has not been read. */
    if (self->input_has_ended && self->input->len == 0 && !self->input_is_terminal)
        close_stream(self, STDIN_FILENO);
    gboolean may_send =
        self->unconfirmed_bytes < WINDOW_BYTES && self->unconfirmed_replies < MAX_REPLIES;
    fds[0] = (struct pollfd){self->input->len > 0 ? self->fds[0] : -1, POLLOUT};
    fds[1] = (struct pollfd){may_send ? self->fds[1] : -1, POLLIN};
    fds[2] = (struct pollfd){may_send ? self->fds[2] : -1, POLLIN};
    fds[3] = (struct pollfd){self->wake, POLLIN};
    return !self->is_finishing;
}

static gpointer pass_streams(gpointer data)
{
    GxProgramStreams *self = data;
    for (struct pollfd fds[4]; prepare_poll(self, fds);) {
        if (poll(fds, G_N_ELEMENTS(fds), -1) <= 0)
            continue;
        if (fds[3].revents)
            eventfd_read(self->wake, &(eventfd_t){0});
        if (fds[0].revents)
            pass_input(self, fds[0].revents & (POLLERR | POLLHUP));
        for (int number = STDOUT_FILENO; number <= STDERR_FILENO; number++)
            if (fds[number].revents)
                pass_output(self, number);
    }
    for (int number = STDOUT_FILENO; number <= STDERR_FILENO; number++)
        for (gsize sent = 0, last = 1; self->fds[number] >= 0 && last > 0 && sent < LAST_BYTES;
             sent += last)
            last = pass_output(self, number);
    return NULL;
}

GxProgramStreams *gx_program_streams_new(const GxRequest *request, int ends[3], GError **error)
{
    JsonObject *body = request->message->body;
    g_autoptr(GxProgramStreams) self = g_new(GxProgramStreams, 1);
    *self = (GxProgramStreams){.request = request,
                               .fds = {-1, -1, -1},
                               .wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                               .input = g_byte_array_new()};
    g_mutex_init(&self->mutex);
    if (self->wake < 0 || !open_stream(self, 0, gx_json_flag(body, "stdin_is_terminal"), ends) ||
        !open_stream(self, 1, gx_json_flag(body, "stdout_is_terminal"), ends + 1) ||
        !(gx_json_flag(body, "merges_output") ? (ends[2] = fcntl(ends[1], F_DUPFD_CLOEXEC, 0)) >= 0
                                              : open_stream(self, 2, FALSE, ends + 2)))
        return gx_fail_null(error, GX_ERROR_FAILED, _("The program cannot be started: %s."),
                            g_strerror(errno));
    self->thread = g_thread_new("program-streams", pass_streams, self);
    return g_steal_pointer(&self);
}

static void append_byte(GByteArray *array, guint8 byte)
{
    g_byte_array_append(array, &byte, 1);
}

/* After some bytes, END_OF_FILE only hands them to the reader. By itself it ends the input. */
static void append_for_terminal(GByteArray *input, const guint8 *bytes, gsize length)
{
    for (gsize i = 0, column = 0; i < length; i++) {
        if (bytes[i] == END_OF_FILE || bytes[i] == LITERAL_NEXT)
            append_byte(input, LITERAL_NEXT);
        append_byte(input, bytes[i]);
        column = bytes[i] == '\n' ? 0 : column + 1;
        if (column == TERMINAL_LINE_BYTES || (column > 0 && i + 1 == length)) {
            append_byte(input, END_OF_FILE);
            column = 0;
        }
    }
}

static void add_input(GxProgramStreams *self, GBytes *blob)
{
    gsize length = 0;
    const guint8 *bytes = blob ? g_bytes_get_data(blob, &length) : NULL;
    if (self->input_has_ended || self->is_finishing || length == 0)
        return;
    self->input_owed += (gint64)length;
    if (self->input_is_terminal)
        append_for_terminal(self->input, bytes, length);
    else
        g_byte_array_append(self->input, bytes, length);
}

gboolean gx_program_streams_control(GxProgramStreams *self, const GxMessage *control)
{
    const char *action = gx_json_string(control->body, "action", "");
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    if (g_str_equal(action, "input")) {
        add_input(self, gx_message_blob(control));
    } else if (g_str_equal(action, "end-input")) {
        /* A terminal's input ends once for each of these, and a program may read again. */
        for (int i = 0; self->input_is_terminal && i < TERMINAL_LINE_BYTES; i++)
            append_byte(self->input, END_OF_FILE);
        self->input_has_ended = TRUE;
    } else if (g_str_equal(action, "credit")) {
        self->unconfirmed_bytes -= CLAMP(gx_json_int(control->body, "bytes", 0), 0, CHUNK_BYTES);
        self->unconfirmed_replies--;
    } else {
        return FALSE;
    }
    eventfd_write(self->wake, 1);
    return TRUE;
}

void gx_program_streams_finish(GxProgramStreams *self)
{
    g_mutex_lock(&self->mutex);
    self->is_finishing = TRUE;
    g_mutex_unlock(&self->mutex);
    eventfd_write(self->wake, 1);
    g_clear_pointer(&self->thread, g_thread_join);
}

void gx_program_streams_free(GxProgramStreams *self)
{
    gx_program_streams_finish(self);
    for (int number = 0; number < 3; number++)
        close_stream(self, number);
    close(self->wake);
    g_byte_array_unref(self->input);
    g_mutex_clear(&self->mutex);
    g_free(self);
}
