#include "program/client/stderr-reader.h"

#define KEPT_LINES 5
#define MAX_LINE_BYTES 300
/* How long to wait for the end of the stream. An ssh master connection may keep it open for
 * hours. */
#define END_WITHIN_MS 300

struct GxStderrReader {
    GInputStream *stream;
    void (*on_line)(const char *line, gpointer data);
    gpointer data;
    GCancellable *cancellable;
    GThread *thread;
    GPtrArray *lines;
    int has_ended; /* atomic */
    int is_stale;  /* atomic; `lines` is to be emptied */
};

char *gx_sanitize_line(const char *bytes, gsize length)
{
    g_autoptr(GRegex) unprintable = g_regex_new("(\\e\\[[0-9;]*[A-Za-z]|[\\p{C}\\s])+", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)MIN(length, MAX_LINE_BYTES));
    return g_strstrip(g_regex_replace_literal(unprintable, valid, -1, 0, " ", 0, NULL));
}

void gx_stderr_reader_clear(GxStderrReader *self)
{
    g_atomic_int_set(&self->is_stale, TRUE);
}

static void add_line(GxStderrReader *self, GString *bytes)
{
    g_autofree char *line = gx_sanitize_line(bytes->str, bytes->len);
    g_string_truncate(bytes, 0);
    if (g_atomic_int_exchange(&self->is_stale, FALSE))
        g_ptr_array_set_size(self->lines, 0);
    if (*line == '\0')
        return;
    self->on_line(line, self->data);
    if (self->lines->len == KEPT_LINES)
        g_ptr_array_remove_index(self->lines, 0);
    g_ptr_array_add(self->lines, g_steal_pointer(&line));
}

static gpointer read_lines(gpointer data)
{
    GxStderrReader *self = data;
    g_autoptr(GString) line = g_string_new(NULL);
    char buffer[1024];
    for (gssize got; (got = g_input_stream_read(self->stream, buffer, sizeof buffer,
                                                self->cancellable, NULL)) > 0;) {
        for (gssize i = 0; i < got; i++) {
            if (buffer[i] == '\n')
                add_line(self, line);
            else if (line->len < MAX_LINE_BYTES)
                g_string_append_c(line, buffer[i]);
        }
    }
    add_line(self, line);
    g_atomic_int_set(&self->has_ended, TRUE);
    return NULL;
}

GxStderrReader *gx_stderr_reader_new(GInputStream *stream,
                                     void (*on_line)(const char *line, gpointer data),
                                     gpointer data)
{
    GxStderrReader *self = g_new(GxStderrReader, 1);
    *self = (GxStderrReader){stream, on_line, data, g_cancellable_new(),
                             .lines = g_ptr_array_new_null_terminated(KEPT_LINES, g_free, TRUE)};
    self->thread = g_thread_new("stderr", read_lines, self);
    return self;
}

char *gx_stderr_reader_finish(GxStderrReader *self)
{
    for (int ms = 0; ms < END_WITHIN_MS && !g_atomic_int_get(&self->has_ended); ms++)
        g_usleep(1000);
    g_cancellable_cancel(self->cancellable);
    g_thread_join(self->thread);
    char *last_lines = g_strjoinv(" ", (char **)self->lines->pdata);
    g_ptr_array_unref(self->lines);
    g_object_unref(self->cancellable);
    g_free(self);
    return last_lines;
}
