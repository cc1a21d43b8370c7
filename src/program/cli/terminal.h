/* Prints the commands' output and messages. All text is UTF-8, whatever the locale. */
#pragma once

#include "common/json/json.h"
#include "common/util/text-table.h"
#include "program/cli/cli.h"
#include "program/options/option-parser.h"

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
