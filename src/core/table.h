/* Rows of text, set in columns for a terminal or a text file. A row is a GStrv. */
#pragma once

#include <glib.h>

GPtrArray *gx_table_new(void);
void gx_table_add(GPtrArray *rows, const char *first, ...) G_GNUC_NULL_TERMINATED;

/* `alignments` has an l or an r for each column. */
char *gx_table_spell(const GPtrArray *rows, const char *indent, const char *alignments);
