/* What the commands share: options, messages and output. All text is UTF-8 in every locale. */
#pragma once

#include "cli/cli.h"
#include "core/json.h"

/* Parses a command's options out of `arguments`, which it changes. */
gboolean gx_cli_parse(GStrv *arguments, const char *usage, const char *summary,
                      const GOptionEntry *entries, GError **error);

/* Refuses anything left after the command's name and `wanted` more words. */
gboolean gx_cli_check_no_more(GStrv arguments, guint wanted, GError **error);

void gx_cli_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A line on standard error. */
void gx_cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Says the error's message, and gives `status`. */
GxExit gx_cli_exit(GxExit status, const GError *error);

void gx_cli_print_json(JsonObject *document);

/* Rows of cells, each a GStrv, in columns. `alignments` has an l or an r for each column. */
void gx_cli_print_table(const GPtrArray *rows, const char *indent, const char *alignments);
GPtrArray *gx_cli_table_new(void);
void gx_cli_table_add(GPtrArray *rows, const char *first, ...) G_GNUC_NULL_TERMINATED;
