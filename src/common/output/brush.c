#include "common/output/brush.h"

#include "common/util/error.h"

#include <glib/gi18n.h>
#include <math.h>

static const GxField fields[] = {
    GX_FIELD(GxBrush, NUMBER, column),      GX_FIELD(GxBrush, NUMBER, row),
    GX_FIELD(GxBrush, NUMBER, from_column), GX_FIELD(GxBrush, NUMBER, from_row),
    GX_FIELD(GxBrush, NUMBER, radius),      GX_FIELD(GxBrush, NUMBER, value),
    GX_FIELD(GxBrush, FLAG, adds),          {0},
};

void gx_brush_write(const GxBrush *brush, JsonObject *object)
{
    gx_fields_write(fields, brush, object);
}

gboolean gx_brush_read(GxBrush *brush, JsonObject *object, GError **error)
{
    gx_fields_read(fields, brush, object);
    brush->row = isnan(brush->row) ? 0 : brush->row;
    brush->from_column = isnan(brush->from_column) ? brush->column : brush->from_column;
    brush->from_row = isnan(brush->from_row) ? brush->row : brush->from_row;
    return (isfinite(brush->column) && isfinite(brush->value) && brush->radius > 0) ||
           gx_refuse(error, _("Painting needs a column, a value and a radius above 0."));
}

typedef struct {
    guint64 first, end;
} Range;

static Range inner_range(double a, double b, double radius, guint64 length)
{
    double last = (double)length - 1;
    double first = fmin(fmax(ceil(fmin(a, b) - radius), 1), last);
    return (Range){(guint64)first,
                   (guint64)fmax(fmin(floor(fmax(a, b) + radius) + 1, last), first)};
}

static Range columns_of(const GxBrush *brush, const GxShape *shape)
{
    return inner_range(brush->column, brush->from_column, brush->radius, shape->n[shape->rank - 1]);
}

static Range rows_of(const GxBrush *brush, const GxShape *shape)
{
    return shape->rank == 1 ? (Range){0, 1}
                            : inner_range(brush->row, brush->from_row, brush->radius, shape->n[0]);
}

void gx_brush_range(const GxBrush *brush, const GxShape *shape, guint64 *first, guint64 *end)
{
    Range rows = rows_of(brush, shape), columns = columns_of(brush, shape);
    guint64 width = shape->n[shape->rank - 1];
    *first = *end = rows.first * width + columns.first;
    if (rows.first < rows.end && columns.first < columns.end)
        *end = (rows.end - 1) * width + columns.end;
}

/* Returns (1 − d²)³, where d is the distance from the stroke in radii. This is smooth at the rim,
 * so that a ripple keeps its shape. */
static double weight_at(const GxBrush *brush, double column, double row)
{
    double along_x = brush->column - brush->from_column, along_y = brush->row - brush->from_row;
    double x = column - brush->from_column, y = row - brush->from_row;
    double length = along_x * along_x + along_y * along_y;
    double share = length > 0 ? CLAMP((x * along_x + y * along_y) / length, 0, 1) : 0;
    x -= share * along_x;
    y -= share * along_y;
    double rest = 1 - (x * x + y * y) / (brush->radius * brush->radius);
    return rest > 0 ? rest * rest * rest : 0;
}

void gx_brush_apply(const GxBrush *brush, const GxShape *shape, GxType type, void *elements)
{
    Range rows = rows_of(brush, shape), columns = columns_of(brush, shape);
    guint64 width = shape->n[shape->rank - 1];
    GxBrush stroke = *brush;
    if (shape->rank == 1)
        stroke.row = stroke.from_row = 0;

    for (guint64 row = rows.first; row < rows.end; row++) {
        for (guint64 column = columns.first; column < columns.end; column++) {
            guint64 index = (row - rows.first) * width + column - columns.first;
            double weight = weight_at(&stroke, (double)column, (double)row);
            double old = gx_type_load(type, elements, index);
            if (weight > 0)
                gx_type_store(type, elements, index,
                              (brush->adds ? old : old * (1 - weight)) + brush->value * weight);
        }
    }
}
