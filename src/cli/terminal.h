/* Prints the commands' output and messages. All text is UTF-8, whatever the locale. */
#pragma once

#include "cli/cli.h"
#include "core/json.h"
#include "core/table.h"
#include "experiment/options.h"

/* Erases the terminal's current line, and moves to its start. */
#define GX_CLEAR_LINE "\r\033[K"

void gx_cli_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints a line on standard error. */
void gx_cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints the error's message, and returns `status`. */
GxExit gx_cli_exit(GxExit status, const GError *error);

void gx_cli_print_json(JsonObject *document);

/* The arguments are as for gx_table_spell(). */
void gx_cli_print_table(const GPtrArray *rows, const char *indent, const char *alignments);
