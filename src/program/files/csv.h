/* Converts between arrays and CSV files as spreadsheets save them. docs/user/inputs.md has the
 * rules. */
#pragma once

#include "common/job/array.h"

#define GX_CSV_MAX_BYTES ((gsize)64 << 20)

/* The shapes that the caller can use, which helps to tell whether "1,2" is one number or two. */
typedef enum {
    GX_CSV_VECTOR,
    GX_CSV_MATRIX,
    GX_CSV_EITHER,
} GxCsvShapeHint;

/* Returns a new f64 matrix, or a complex vector if the headings are "real" and "imaginary"; or NULL
 * and an error. `column` is a heading or a number from 1, or NULL for all columns. The array has
 * its `lines`, and `remarks` if anything was left out or guessed. */
GxArray *gx_csv_decode(GBytes *file, const char *column, GxCsvShapeHint hint, GError **error);

/* Encodes an array of one or two dimensions. A vector becomes one column, and a complex vector
 * two. */
GBytes *gx_csv_encode(const GxArray *array);
