/* The GPU variants of some reports at one size, as the Why view lists them. */
#pragma once

#include "program/chart/results/series.h"
#include "program/chart/why/cause.h"

typedef struct {
    const GxSeries *series;
    const GxReportEntry *entry;
    char *label; /* no other row has the same */
    GxWhy why;
} GxWhyRow;

/* Returns a new GArray of GxWhyRow, which points into the series and their reports. */
GArray *gx_why_rows_list(const GPtrArray *series, const GxShape *size);

/* Returns the index of the row with this label, or else of the first of the variant with this name.
 * Failing that, or for NULL, it prefers the user's kernel, and then the first that was counted.
 * There must be a row. */
guint gx_why_rows_choose(const GArray *rows, const char *choice);

/* Says why the row has no estimate. The caller frees the text. */
char *gx_why_row_reason(const GxWhyRow *row);
