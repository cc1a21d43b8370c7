/* Aligns rows of text in columns, for a terminal or a text file. A table is a GPtrArray of
 * GStrv. */
#pragma once

#include <glib.h>

GPtrArray *gx_text_table_new(void);

/* Adds a row with a copy of each cell. */
void gx_text_table_add(GPtrArray *rows, const char *first, ...) G_GNUC_NULL_TERMINATED;

/* `alignments` has an l (left) or an r (right) for each column. The caller frees the result. */
char *gx_text_table_to_string(const GPtrArray *rows, const char *indent, const char *alignments);
