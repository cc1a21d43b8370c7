/* Finds which rows and columns of a CSV table hold the numbers, among titles, headings and
 * labels. */
#pragma once

#include "program/files/csv-table.h"

typedef struct {
    guint first_row;  /* every row from this one on is data */
    int heading_row;  /* or -1 */
    GArray *columns;  /* guint: the indices of the columns with data */
    GString *remarks; /* sentences about what was left out or had to be guessed */
} GxCsvLayout;

#define GX_CSV_COLUMN(layout, index) g_array_index((layout)->columns, guint, index)

/* `column` is a heading or a number from 1, or NULL for all columns that hold numbers. The caller
 * creates the layout's `columns` and `remarks`. */
gboolean gx_csv_find_layout(const GxCsvTable *table, const char *column, GxCsvLayout *layout,
                            GError **error);

/* Adds a sentence to the layout's remarks. */
void gx_csv_remark(GxCsvLayout *layout, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets an error about a cell that should have been a number. Returns FALSE. */
gboolean gx_csv_refuse_cell(const GxCsvTable *table, guint row, guint column, GError **error);
