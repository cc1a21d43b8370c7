#include "program/files/csv-layout-clues.h"

#include "program/files/csv-number.h"

#include <math.h>

#define QUOTED_CHARACTERS 30
#define MOST_YEARS_APART 10

GxText gx_csv_quote(const char *cell)
{
    g_autofree char *start =
        g_utf8_substring(cell, 0, MIN(g_utf8_strlen(cell, -1), QUOTED_CHARACTERS));
    return gx_text("%s", g_strdelimit(start, "\n", ' '));
}

gboolean gx_csv_has_number(const GxCsvTable *table, guint row)
{
    for (guint i = 0; i < gx_csv_row(table, row)->count; i++)
        if (gx_csv_is_number(gx_csv_cell(table, row, i)))
            return TRUE;
    return FALSE;
}

gboolean gx_csv_counts_up(const GxCsvTable *table, guint row, guint column, gboolean downwards,
                          guint from)
{
    guint count = downwards ? table->rows->len - row : gx_csv_row(table, row)->count - column;
    for (guint i = 0; i < count; i++)
        if (!g_str_equal(
                gx_csv_cell(table, row + (downwards ? i : 0), column + (downwards ? 0 : i)),
                gx_text("%u", from + i).text))
            return FALSE;
    return count > 0;
}

gboolean gx_csv_has_headings(const GxCsvTable *table, guint first)
{
    return first > 0 && gx_csv_row(table, first - 1)->count >= gx_csv_row(table, first)->count;
}

guint gx_csv_count_years(const GxCsvTable *table, guint row)
{
    guint count = 0;
    double previous = 0;
    for (guint i = 0; i < gx_csv_row(table, row)->count; i++) {
        const char *cell = gx_csv_cell(table, row, i);
        double year = g_ascii_strtod(cell, NULL), step = fabs(year - previous);
        if (!gx_csv_is_number(cell))
            continue;
        if (!gx_csv_is_digits(cell) || !gx_csv_is_year(year) ||
            (count > 0 && (step == 0 || step > MOST_YEARS_APART)))
            return 0;
        previous = year;
        count++;
    }
    return count;
}
