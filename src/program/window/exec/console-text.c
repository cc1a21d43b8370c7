#include "program/window/exec/console-text.h"

#include <string.h>

#define REPLACEMENT "\ufffd"

enum {
    NO_ESCAPE,
    AFTER_ESCAPE,
    IN_PARAMETERS
};

GxConsoleText *gx_console_text_new(void)
{
    GxConsoleText *self = g_new0(GxConsoleText, 1);
    self->text = g_string_new(NULL);
    self->streams = g_string_new(NULL);
    return self;
}

void gx_console_text_free(GxConsoleText *self)
{
    g_string_free(self->text, TRUE);
    g_string_free(self->streams, TRUE);
    g_free(self);
}

static void truncate_to(GxConsoleText *self, gsize length)
{
    g_string_truncate(self->text, length);
    g_string_truncate(self->streams, length);
    self->unchanged = MIN(self->unchanged, length);
}

/* A quarter goes at a time, so that the rest is seldom moved. */
static void drop_oldest_lines(GxConsoleText *self)
{
    gssize count = strchr(self->text->str + GX_CONSOLE_MAX_BYTES / 4, '\n') + 1 - self->text->str;
    g_string_erase(self->text, 0, count);
    g_string_erase(self->streams, 0, count);
    self->unchanged = 0;
    self->is_partial = TRUE;
}

static void end_line(GxConsoleText *self, GxConsoleStream stream)
{
    g_string_append_c(self->text, '\n');
    g_string_append_c(self->streams, (char)stream);
    if (self->text->len > GX_CONSOLE_MAX_BYTES - GX_CONSOLE_MAX_LINE_BYTES - 1)
        drop_oldest_lines(self);
    self->line_start = self->text->len;
    self->has_returned = FALSE;
}

static void put_character(GxConsoleText *self, GxConsoleStream stream, const char *bytes,
                          gsize length)
{
    if (self->has_returned)
        truncate_to(self, self->line_start);
    self->has_returned = FALSE;
    if (self->text->len - self->line_start + length > GX_CONSOLE_MAX_LINE_BYTES)
        end_line(self, stream);
    for (gsize i = 0; i < length; i++) {
        g_string_append_c(self->text, bytes[i]);
        g_string_append_c(self->streams, (char)stream);
    }
}

static void put_ascii(GxConsoleText *self, GxConsoleStream stream, char byte)
{
    guint *escape = &self->pending[stream].escape;
    const GString *text = self->text;
    if (*escape != NO_ESCAPE && byte >= ' ') {
        gboolean goes_on = *escape == AFTER_ESCAPE ? byte == '[' : byte < '@';
        *escape = goes_on ? IN_PARAMETERS : NO_ESCAPE;
        return;
    }
    *escape = byte == '\033' ? AFTER_ESCAPE : NO_ESCAPE;
    if (byte == '\n')
        end_line(self, stream);
    else if (byte == '\r')
        self->has_returned = TRUE;
    else if (byte == '\b' && text->len > self->line_start)
        truncate_to(self, g_utf8_prev_char(text->str + text->len) - text->str);
    else if (byte == '\t' || g_ascii_isprint(byte))
        put_character(self, stream, &byte, 1);
}

static void put_byte(GxConsoleText *self, GxConsoleStream stream, char byte)
{
    char *bytes = self->pending[stream].bytes;
    guint *length = &self->pending[stream].length;
    if (*length > 0 && (byte & 0xc0) != 0x80) {
        put_character(self, stream, REPLACEMENT, strlen(REPLACEMENT));
        *length = 0;
    }
    if (!(byte & 0x80)) {
        put_ascii(self, stream, byte);
        return;
    }
    bytes[(*length)++] = byte;
    if (g_utf8_get_char_validated(bytes, *length) == (gunichar)-2 && *length < 4)
        return;
    if (g_utf8_validate(bytes, *length, NULL))
        put_character(self, stream, bytes, *length);
    else
        put_character(self, stream, REPLACEMENT, strlen(REPLACEMENT));
    *length = 0;
}

void gx_console_text_append(GxConsoleText *self, GxConsoleStream stream, const char *bytes,
                            gsize length)
{
    for (gsize i = 0; i < length; i++)
        put_byte(self, stream, bytes[i]);
}
