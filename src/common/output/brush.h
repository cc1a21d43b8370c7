/* Painting with the pointer on a running simulation: one stroke across a field of one or two
 * dimensions. The field's border is never painted. */
#pragma once

#include "common/json/json.h"
#include "common/util/element-type.h"

/* Positions and lengths are in elements, whose centres lie at whole numbers. A one-dimensional
 * field uses only the columns. */
typedef struct {
    double column, row;
    double from_column, from_row; /* the stroke's other end; the same point for a click */
    double radius; /* the effect is full along the stroke, and fades to nothing at this distance */
    double value;
    gboolean adds; /* `value` is added to the field, not blended into it */
} GxBrush;

void gx_brush_write(const GxBrush *brush, JsonObject *object);
gboolean gx_brush_read(GxBrush *brush, JsonObject *object, GError **error);

/* Sets [first, end) to a range of elements that holds all that the stroke can change. The range may
 * be empty. */
void gx_brush_range(const GxBrush *brush, const GxShape *shape, guint64 *first, guint64 *end);

/* Paints the stroke. `elements` points to the first element of gx_brush_range(), not of the
 * array. */
void gx_brush_apply(const GxBrush *brush, const GxShape *shape, GxType type, void *elements);
