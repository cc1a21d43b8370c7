/* Tests on the rows and columns of a CSV table, from which its layout is guessed. */
#pragma once

#include "common/util/format.h"
#include "program/files/csv-table.h"

/* Returns the start of a cell, short enough to quote in a message. */
GxText gx_csv_quote(const char *cell);

/* Returns whether any cell of the row is a number. */
gboolean gx_csv_has_number(const GxCsvTable *table, guint row);

/* Returns whether the cells from this one on, down its column or along its row, are `from`, `from`
 * + 1 and so on. */
gboolean gx_csv_counts_up(const GxCsvTable *table, guint row, guint column, gboolean downwards,
                          guint from);

/* Returns whether the row above row `first` is wide enough to hold headings for all its columns. */
gboolean gx_csv_has_headings(const GxCsvTable *table, guint first);

/* Returns how many of the row's cells are numbers, if all of those are years near each other; else
 * 0. */
guint gx_csv_count_years(const GxCsvTable *table, guint row);
