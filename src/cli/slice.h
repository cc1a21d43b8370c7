/* Part of an array, written as NumPy writes it: out, out[0:30], out[-1], a[2, :4], out[::2]. */
#pragma once

#include "core/array.h"
#include "core/point.h"

#define GX_SLICE_MAX_ELEMENTS 1000000

typedef struct {
    guint64 first, count, step;
} GxSliceAxis;

typedef struct {
    const char *name; /* the array's, from its description */
    guint rank;
    GxSliceAxis axes[GX_MAX_RANK];
} GxSlice;

/* The array of this name, whole. */
gboolean gx_slice_whole(const char *name, const GxPoint *point, GxSlice *slice, GError **error);
gboolean gx_slice_parse(const char *text, const GxPoint *point, GxSlice *slice, GError **error);

/* One past the last row that the slice touches. */
guint64 gx_slice_end_row(const GxSlice *slice);

/* Where the slice's elements are (guint64, in C order) in an array that starts at the slice's first
 * row. */
GArray *gx_slice_indices(const GxSlice *slice, const GxArray *rows);
