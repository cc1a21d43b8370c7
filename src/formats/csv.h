/* Numbers in CSV, as spreadsheets save them. docs/inputs.md has the rules. */
#pragma once

#include "core/array.h"

#define GX_CSV_MAX_BYTES ((gsize)64 << 20)

/* What the reader can use, which helps to tell whether "1,2" is one number or two. */
typedef enum {
    GX_CSV_VECTOR,
    GX_CSV_MATRIX,
    GX_CSV_EITHER,
} GxCsvWish;

/* Rows by columns, in f64; or a complex vector, if the headings are "real" and "imaginary".
 * `column` is a heading or a number from 1, or NULL for all. The array has its `lines`, and its
 * `remarks` if anything was left out or guessed. */
GxArray *gx_csv_decode(GBytes *file, const char *column, GxCsvWish wish, GError **error);

/* Of one or two dimensions. A vector is one column. A complex one is two, under those headings. */
GBytes *gx_csv_encode(const GxArray *array);
