/* What the commands share in the terminal: output, messages, Ctrl+C and exit statuses. All text is
 * UTF-8, whatever the locale. */
#pragma once

#include "common/json/json.h"
#include "common/util/text-table.h"

typedef enum {
    GX_EXIT_DONE = 0,
    GX_EXIT_FAILED = 1,  /* a kernel failed to compile, faulted or gave a wrong result */
    GX_EXIT_REFUSED = 2, /* nothing was run */
    GX_EXIT_INTERRUPTED = 130,
} GxExit;

/* Erases the terminal's current line, and moves to its start. */
#define GX_CLEAR_LINE "\r\033[K"

void gx_cli_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints a line on standard error. */
void gx_cli_printerr(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints the error's message, and returns `status`. */
GxExit gx_cli_exit(GxExit status, const GError *error);

void gx_cli_print_json(JsonObject *document);

/* The arguments are as for gx_text_table_to_string(). */
void gx_cli_print_table(const GPtrArray *rows, const char *indent, const char *alignments);

/* Runs the main loop until `*is_done`. The first Ctrl+C calls `stop`, which must return
 * G_SOURCE_REMOVE; a second one then ends the program. */
void gx_cli_wait(const gboolean *is_done, GSourceFunc stop, gpointer data);
