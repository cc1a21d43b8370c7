/* A stroke of the pointer across a field of one or two dimensions. The border is never painted. */
#pragma once

#include "core/json.h"
#include "core/type.h"

/* Lengths are in elements, whose middles lie at whole numbers. A line has only columns. */
typedef struct {
    double column, row;
    double from_column, from_row; /* the other end; the same for a dab */
    double radius; /* where its effect, whole along the middle, has faded to nothing */
    double value;
    gboolean
        adds; /* the value to the field, as a drop does; else it moves the field to the value */
} GxBrush;

void gx_brush_write(const GxBrush *brush, JsonObject *object);
gboolean gx_brush_read(GxBrush *brush, JsonObject *object, GError **error);

/* The run of elements that holds all that it can change. It may be empty. */
void gx_brush_reach(const GxBrush *brush, const GxShape *shape, guint64 *first, guint64 *end);

/* `elements` is that run. */
void gx_brush_apply(const GxBrush *brush, const GxShape *shape, GxType type, void *elements);
