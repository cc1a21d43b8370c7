#include "client/chatter.h"

#define KEPT_LINES 5
#define MAX_LINE_BYTES 300
/* How long to wait for the end of the stream. An ssh master connection may keep it open for
 * hours. */
#define END_WITHIN_MS 300

struct GxChatter {
    GInputStream *stream;
    void (*heard)(const char *line, gpointer data);
    gpointer data;
    GCancellable *cancellable;
    GThread *thread;
    GPtrArray *lines;
    int has_ended, is_stale; /* atomic */
};

char *gx_chatter_tidy(const char *bytes, gsize length)
{
    g_autoptr(GRegex) unprintable = g_regex_new("(\\e\\[[0-9;]*[A-Za-z]|[\\p{C}\\s])+", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)MIN(length, MAX_LINE_BYTES));
    return g_strstrip(g_regex_replace_literal(unprintable, valid, -1, 0, " ", 0, NULL));
}

void gx_chatter_forget(GxChatter *chatter)
{
    g_atomic_int_set(&chatter->is_stale, TRUE);
}

static void drop_stale_lines(GxChatter *chatter)
{
    if (g_atomic_int_exchange(&chatter->is_stale, FALSE))
        g_ptr_array_set_size(chatter->lines, 0);
}

static void take_line(GxChatter *chatter, GString *bytes)
{
    g_autofree char *line = gx_chatter_tidy(bytes->str, bytes->len);
    g_string_truncate(bytes, 0);
    drop_stale_lines(chatter);
    if (*line == '\0')
        return;
    chatter->heard(line, chatter->data);
    if (chatter->lines->len == KEPT_LINES)
        g_ptr_array_remove_index(chatter->lines, 0);
    g_ptr_array_add(chatter->lines, g_steal_pointer(&line));
}

static gpointer read_lines(gpointer data)
{
    GxChatter *chatter = data;
    g_autoptr(GString) line = g_string_new(NULL);
    char buffer[1024];
    for (gssize got; (got = g_input_stream_read(chatter->stream, buffer, sizeof buffer,
                                                chatter->cancellable, NULL)) > 0;) {
        for (gssize i = 0; i < got; i++) {
            if (buffer[i] == '\n')
                take_line(chatter, line);
            else if (line->len < MAX_LINE_BYTES)
                g_string_append_c(line, buffer[i]);
        }
    }
    take_line(chatter, line);
    g_atomic_int_set(&chatter->has_ended, TRUE);
    return NULL;
}

GxChatter *gx_chatter_new(GInputStream *stream, void (*heard)(const char *line, gpointer data),
                          gpointer data)
{
    GxChatter *chatter = g_new(GxChatter, 1);
    *chatter = (GxChatter){stream, heard, data, g_cancellable_new(),
                           .lines = g_ptr_array_new_null_terminated(KEPT_LINES, g_free, TRUE)};
    chatter->thread = g_thread_new("chatter", read_lines, chatter);
    return chatter;
}

char *gx_chatter_finish(GxChatter *chatter)
{
    for (int ms = 0; ms < END_WITHIN_MS && !g_atomic_int_get(&chatter->has_ended); ms++)
        g_usleep(1000);
    g_cancellable_cancel(chatter->cancellable);
    g_thread_join(chatter->thread);
    char *words = g_strjoinv(" ", (char **)chatter->lines->pdata);
    g_ptr_array_unref(chatter->lines);
    g_object_unref(chatter->cancellable);
    g_free(chatter);
    return words;
}
