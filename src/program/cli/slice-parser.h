/* Parses a slice of an array in NumPy's notation: out, out[0:30], out[-1], a[2, :4], out[::2]. */
#pragma once

#include "common/job/array.h"
#include "common/job/point.h"

#define GX_SLICE_MAX_ELEMENTS 1000000

typedef struct {
    guint64 first, count, step;
} GxSliceAxis;

typedef struct {
    const char *name; /* the array's name, which belongs to the operation */
    guint rank;
    GxSliceAxis axes[GX_MAX_RANK];
} GxSlice;

/* Sets `slice` to the whole of the point's array `name`. */
gboolean gx_slice_whole(const char *name, const GxPoint *point, GxSlice *slice, GError **error);
gboolean gx_slice_parse(const char *text, const GxPoint *point, GxSlice *slice, GError **error);

/* Returns one past the last row that the slice touches. */
guint64 gx_slice_end_row(const GxSlice *slice);

/* Returns a new GArray of guint64: the indices of the slice's elements, in C order, within `rows`,
 * which starts at the slice's first row. */
GArray *gx_slice_indices(const GxSlice *slice, const GxArray *rows);
