#include "common/output/curve.h"

#include <math.h>

/* Between close poles, the margin is at most this share of the branch. */
#define POLE_MARGIN_OF_BRANCH 0.1

/* Columns are packed as they lie in memory. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

GxCurve *gx_curve_new_for_point(const GxPoint *point)
{
    guint64 n_elements = gx_point_array_shape(point, gx_operation_output(point->operation)).n[0];
    guint n_columns = MIN(n_elements, GX_CURVE_MAX_COLUMNS);
    GxCurve *curve = g_malloc0(sizeof *curve + n_columns * sizeof(GxColumn));
    curve->n_elements = n_elements;
    curve->n_columns = n_columns;
    return curve;
}

guint64 gx_curve_column_start(const GxCurve *curve, guint column)
{
    guint64 each = curve->n_elements / curve->n_columns,
            over = curve->n_elements % curve->n_columns;
    return column * each + column * over / curve->n_columns;
}

double gx_curve_column_position(const GxCurve *curve, guint column)
{
    double first = (double)gx_curve_column_start(curve, column);
    double last = (double)gx_curve_column_start(curve, column + 1) - 1;
    return (first + last) / 2 / (double)MAX(curve->n_elements - 1, 1);
}

void gx_curve_downsample(GxCurve *curve, guint column, GxType type, const void *elements)
{
    double low = INFINITY, high = -INFINITY, sum = 0;
    guint64 count = 0, end = gx_curve_column_start(curve, column + 1);
    for (guint64 i = gx_curve_column_start(curve, column); i < end; i++) {
        double value = gx_type_load(type, elements, i);
        if (isfinite(value)) {
            low = MIN(low, value);
            high = MAX(high, value);
            sum += value;
            count++;
        }
    }
    curve->columns[column] = count > 0
                                 ? (GxColumn){low, CLAMP(sum / (double)count, low, high), high}
                                 : (GxColumn){NAN, NAN, NAN};
}

GBytes *gx_curve_pack(const GxCurve *curve, guint first)
{
    return g_bytes_new(curve->columns + first, (curve->n_filled - first) * sizeof(GxColumn));
}

gboolean gx_curve_unpack(GxCurve *curve, guint first, GBytes *bytes)
{
    gsize length = g_bytes_get_size(bytes), count = length / sizeof(GxColumn);
    if (length % sizeof(GxColumn) != 0 || first > curve->n_filled ||
        count > curve->n_columns - first)
        return FALSE;
    if (length > 0)
        memcpy(curve->columns + first, g_bytes_get_data(bytes, NULL), length);
    curve->n_filled = first + count;
    return TRUE;
}

guint gx_curve_branch_end(const GxCurve *curve, guint start)
{
    guint end = start + 1;
    while (end < curve->n_filled && !(curve->columns[end - 1].flags & GX_COLUMN_CUT))
        end++;
    return end;
}

gboolean gx_column_is_drawable(const GxColumn *column)
{
    return !(column->flags & GX_COLUMN_SINGULAR) && isfinite(column->low) && isfinite(column->high);
}

gboolean *gx_curve_framed_columns(const GxCurve *curve)
{
    gboolean *framed = g_new0(gboolean, curve->n_columns), any = FALSE;
    const GxColumn *columns = curve->columns;
    guint longest = 0;
    for (guint start = 0, end; start < curve->n_filled; start = end) {
        end = gx_curve_branch_end(curve, start);
        if (gx_column_is_drawable(&columns[(start + end) / 2]))
            longest = MAX(longest, end - start);
    }

    for (guint start = 0, end; start < curve->n_filled; start = end) {
        end = gx_curve_branch_end(curve, start);
        /* A short branch is close to a pole along its whole length. */
        if (4 * (end - start) < longest)
            continue;
        gboolean between_poles = start > 0 && columns[end - 1].flags & GX_COLUMN_CUT;
        double most = between_poles ? POLE_MARGIN_OF_BRANCH * (end - start) : INFINITY;
        guint margin = (guint)ceil(MIN(GX_CURVE_POLE_MARGIN * curve->n_columns, most));
        /* A pole may lie at the near side of the column that holds it, or in the next column, which
         * has not arrived yet. */
        guint64 flags = columns[end - 1].flags | (end < curve->n_columns ? GX_COLUMN_CUT : 0);
        guint last =
            end - MIN(flags ? margin + ((flags & GX_COLUMN_SINGULAR) != 0) : 0, end - start);
        for (guint i = start + (start > 0 || columns[0].flags & GX_COLUMN_NEAR_POLE ? margin : 0);
             i < last; i++)
            any |= framed[i] = gx_column_is_drawable(&columns[i]);
    }
    /* If every column is near a pole, include them all. */
    for (guint i = 0; !any && i < curve->n_filled; i++)
        framed[i] = gx_column_is_drawable(&columns[i]);
    return framed;
}

void gx_curve_widen_range(const GxCurve *curve, double *low, double *high)
{
    g_autofree gboolean *framed = gx_curve_framed_columns(curve);
    for (guint i = 0; i < curve->n_filled; i++) {
        if (framed[i]) {
            *low = MIN(*low, curve->columns[i].low);
            *high = MAX(*high, curve->columns[i].high);
        }
    }
}
