/* A one-dimensional output, reduced to what a chart can draw. Its cost does not depend on the
 * number of elements. */
#pragma once

#include "core/type.h"

#define GX_CURVE_MAX_COLUMNS 2048

/* How much of the width next to a pole may leave the frame. */
#define GX_CURVE_POLE_MARGIN 0.02

typedef enum {
    GX_COLUMN_SINGULAR = 1 << 0,  /* its own elements straddle a pole or an edge of the domain */
    GX_COLUMN_CUT = 1 << 1,       /* no line may join it to the next column */
    GX_COLUMN_NEAR_POLE = 1 << 2, /* it is the first or last, and a pole lies just beyond */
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

GxCurve *gx_curve_new(guint64 n_elements);

/* A column holds the elements from its own start up to the next one's. */
guint64 gx_curve_column_start(const GxCurve *curve, guint column);

/* Where a column's middle lies, from 0 at the first element to 1 at the last. */
double gx_curve_column_position(const GxCurve *curve, guint column);

/* Fills one column's values from the whole array. */
void gx_curve_reduce(GxCurve *curve, guint column, GxType type, const void *elements);

/* Columns from `first` up to n_filled, as little-endian bytes, and the reverse. */
GBytes *gx_curve_pack(const GxCurve *curve, guint first);
gboolean gx_curve_unpack(GxCurve *curve, guint first, GBytes *bytes);

/* One past the last column that a line from column `start` may run on to. */
guint gx_curve_branch_end(const GxCurve *curve, guint start);

gboolean gx_column_is_drawable(const GxColumn *column);

/* For each column, whether a chart's frame should hold it: all do, except next to poles. */
gboolean *gx_curve_framed_columns(const GxCurve *curve);

/* Widens [low, high] to hold those columns. */
void gx_curve_widen_range(const GxCurve *curve, double *low, double *high);
