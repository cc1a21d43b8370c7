/* Splits the text of a CSV file into rows and cells. */
#pragma once

#include <glib.h>

typedef struct {
    guint line;         /* where it starts in the file, from 1 */
    guint first, count; /* its range in the table's `cells` */
} GxCsvRow;

/* A line that has no text in any cell. */
typedef struct {
    guint line;
    gboolean is_quoted; /* it is "", as pandas writes a missing value in a table of one column */
} GxCsvBlank;

typedef struct {
    char *text;           /* the cells point into this */
    GPtrArray *cells;     /* unquoted and trimmed */
    GArray *rows;         /* GxCsvRow; blank ones and comments are left out */
    GArray *blanks;       /* GxCsvBlank; without the empty lines that end the file */
    char delimiter;       /* 0 where each line is one cell */
    gboolean is_declared; /* the delimiter was given by a first line such as "sep=;" */
    gboolean has_quotes;
} GxCsvTable;

/* Guesses the delimiter, unless `is_one_column`. Returns a new table, or NULL and an error. */
GxCsvTable *gx_csv_table_new(GBytes *file, gboolean is_one_column, GError **error);
void gx_csv_table_free(GxCsvTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCsvTable, gx_csv_table_free)

static inline const GxCsvRow *gx_csv_row(const GxCsvTable *table, guint row)
{
    return &g_array_index(table->rows, GxCsvRow, row);
}

/* Returns an empty string for a column beyond the end of the row. */
static inline const char *gx_csv_cell(const GxCsvTable *table, guint row, guint column)
{
    const GxCsvRow *cells = gx_csv_row(table, row);
    return column < cells->count ? table->cells->pdata[cells->first + column] : "";
}
