/* A curve is a sampled function, downsampled to the columns that a chart can draw. Its size does
 * not depend on the number of elements. */
#pragma once

#include "common/job/point.h"

#define GX_CURVE_MAX_COLUMNS 2048

/* The share of the chart's width beside a pole in which the curve may leave the y axis's range. */
#define GX_CURVE_POLE_MARGIN 0.02

typedef enum {
    GX_COLUMN_SINGULAR = 1 << 0,  /* its elements straddle a pole or an edge of the domain */
    GX_COLUMN_CUT = 1 << 1,       /* no line may join it to the next column */
    GX_COLUMN_NEAR_POLE = 1 << 2, /* it is the first or last column, and a pole lies just outside */
} GxColumnFlags;

/* A run of neighbouring elements. The values are NaN when none of them is finite. */
typedef struct {
    double low, mean, high;
    guint64 flags;
} GxColumn;

typedef struct {
    guint64 n_elements;
    guint n_columns;
    guint n_filled; /* columns arrive from left to right */
    GxColumn columns[];
} GxCurve;

/* Returns a curve for the point's output, with no column filled yet. The caller frees it with
 * g_free(). */

GxCurve *gx_curve_new_for_point(const GxPoint *point);

/* Returns the index of a column's first element. The column ends where the next one starts. */
guint64 gx_curve_column_start(const GxCurve *curve, guint column);

/* Returns where a column's middle lies, from 0 at the first element to 1 at the last. */
double gx_curve_column_position(const GxCurve *curve, guint column);

/* Computes one column's values. `elements` is the whole array. */
void gx_curve_downsample(GxCurve *curve, guint column, GxType type, const void *elements);

/* Convert the columns from `first` up to n_filled to little-endian bytes, and back. Unpacking
 * returns FALSE if the bytes do not fit the curve or would leave a gap. */
GBytes *gx_curve_pack(const GxCurve *curve, guint first);
gboolean gx_curve_unpack(GxCurve *curve, guint first, GBytes *bytes);

/* Returns the end (exclusive) of the unbroken line that starts at column `start`. */
guint gx_curve_branch_end(const GxCurve *curve, guint start);

gboolean gx_column_is_drawable(const GxColumn *column);

/* Returns, for each column, whether the y axis's range should include it. All drawable columns are
 * included, except those next to a pole. The caller frees the array. */
gboolean *gx_curve_framed_columns(const GxCurve *curve);

/* Widens [low, high] to include the columns that gx_curve_framed_columns() selects. */
void gx_curve_widen_range(const GxCurve *curve, double *low, double *high);
