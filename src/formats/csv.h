/* Numbers in CSV, as spreadsheets save them. docs/inputs.md has the rules. */
#pragma once

#include "core/array.h"

#define GX_CSV_MAX_BYTES ((gsize)64 << 20)

/* Rows by columns, in f64; or a complex vector, if the headings are "real" and "imaginary".
 * `column` is a heading or a number from 1, or NULL for all. `wants_matrix` settles that "1,2" on
 * every line is two columns. */
GxArray *gx_csv_decode(GBytes *file, const char *column, gboolean wants_matrix, GError **error);

/* Of one or two dimensions. A vector is one column. A complex one is two, under those headings. */
GBytes *gx_csv_encode(const GxArray *array);
