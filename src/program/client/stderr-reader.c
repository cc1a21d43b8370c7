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
    int has_ended, is_stale; /* atomic */
};

char *gx_sanitize_line(const char *bytes, gsize length)
{
    g_autoptr(GRegex) unprintable = g_regex_new("(\\e\\[[0-9;]*[A-Za-z]|[\\p{C}\\s])+", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)MIN(length, MAX_LINE_BYTES));
    return g_strstrip(g_regex_replace_literal(unprintable, valid, -1, 0, " ", 0, NULL));
}

void gx_stderr_reader_clear(GxStderrReader *reader)
{
    g_atomic_int_set(&reader->is_stale, TRUE);
}

static void drop_stale_lines(GxStderrReader *reader)
{
    if (g_atomic_int_exchange(&reader->is_stale, FALSE))
        g_ptr_array_set_size(reader->lines, 0);
}

static void add_line(GxStderrReader *reader, GString *bytes)
{
    g_autofree char *line = gx_sanitize_line(bytes->str, bytes->len);
    g_string_truncate(bytes, 0);
    drop_stale_lines(reader);
    if (*line == '\0')
        return;
    reader->on_line(line, reader->data);
    if (reader->lines->len == KEPT_LINES)
        g_ptr_array_remove_index(reader->lines, 0);
    g_ptr_array_add(reader->lines, g_steal_pointer(&line));
}

static gpointer read_lines(gpointer data)
{
    GxStderrReader *reader = data;
    g_autoptr(GString) line = g_string_new(NULL);
    char buffer[1024];
    for (gssize got; (got = g_input_stream_read(reader->stream, buffer, sizeof buffer,
                                                reader->cancellable, NULL)) > 0;) {
        for (gssize i = 0; i < got; i++) {
            if (buffer[i] == '\n')
                add_line(reader, line);
            else if (line->len < MAX_LINE_BYTES)
                g_string_append_c(line, buffer[i]);
        }
    }
    add_line(reader, line);
    g_atomic_int_set(&reader->has_ended, TRUE);
    return NULL;
}

GxStderrReader *gx_stderr_reader_new(GInputStream *stream,
                                     void (*on_line)(const char *line, gpointer data),
                                     gpointer data)
{
    GxStderrReader *reader = g_new(GxStderrReader, 1);
    *reader = (GxStderrReader){stream, on_line, data, g_cancellable_new(),
                               .lines = g_ptr_array_new_null_terminated(KEPT_LINES, g_free, TRUE)};
    reader->thread = g_thread_new("chatter", read_lines, reader);
    return reader;
}

char *gx_stderr_reader_finish(GxStderrReader *reader)
{
    for (int ms = 0; ms < END_WITHIN_MS && !g_atomic_int_get(&reader->has_ended); ms++)
        g_usleep(1000);
    g_cancellable_cancel(reader->cancellable);
    g_thread_join(reader->thread);
    char *last_lines = g_strjoinv(" ", (char **)reader->lines->pdata);
    g_ptr_array_unref(reader->lines);
    g_object_unref(reader->cancellable);
    g_free(reader);
    return last_lines;
}
