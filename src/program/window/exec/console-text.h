/* What a console shows: a program's output, of any bytes, turned into a bounded text in UTF-8. */
#pragma once

#include <glib.h>

/* The oldest lines are dropped from a longer text, and longer lines are broken. */
#define GX_CONSOLE_MAX_BYTES ((gsize)128 << 10)
#define GX_CONSOLE_MAX_LINE_BYTES 2000

typedef enum {
    GX_CONSOLE_OUTPUT,
    GX_CONSOLE_ERROR,
    GX_CONSOLE_INPUT,
    GX_N_CONSOLE_STREAMS,
} GxConsoleStream;

typedef struct {
    GString *text;
    GString *streams;    /* the GxConsoleStream of each byte of the text */
    gsize unchanged;     /* this many bytes are as they were when the reader last set it */
    gboolean is_partial; /* the beginning has been dropped */

    /*< private >*/
    gsize line_start;
    gboolean has_returned; /* after \r, the next character replaces the line */
    struct {
        char bytes[4]; /* of a character that is not complete yet */
        guint length;
        guint escape; /* how far an escape sequence has come */
    } pending[GX_N_CONSOLE_STREAMS];
} GxConsoleText;

GxConsoleText *gx_console_text_new(void);
void gx_console_text_free(GxConsoleText *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxConsoleText, gx_console_text_free)

/* Appends bytes, which may end in the middle of a character. Carriage returns and backspaces take
 * effect, colour codes and other control characters are left out, and what is not UTF-8 becomes
 * U+FFFD. */
void gx_console_text_append(GxConsoleText *self, GxConsoleStream stream, const char *bytes,
                            gsize length);
