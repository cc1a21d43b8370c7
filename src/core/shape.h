/* Up to three extents: a problem size, an array's shape, a block or a grid. */
#pragma once

#include <glib.h>

#define GX_MAX_RANK 3

typedef struct {
    guint rank; /* 0 means "not given" */
    guint64 n[GX_MAX_RANK];
} GxShape;

/* The extent along an axis; 1 beyond the rank. */
static inline guint64 gx_shape_at(const GxShape *shape, guint axis)
{
    return axis < shape->rank ? shape->n[axis] : 1;
}

/* A double, because typed sizes may overflow any integer. */
double gx_shape_volume(const GxShape *shape);

/* The side of the cube with the same volume and rank: where a size stands on a chart. */
double gx_shape_side(const GxShape *shape);

gboolean gx_shape_is_cube(const GxShape *shape);
gboolean gx_shape_equal(const GxShape *a, const GxShape *b);

/* Equal, or cubes of the same side: what one bare size makes in operations of different rank. */
gboolean gx_shape_is_like(const GxShape *a, const GxShape *b);

/* The same extents with ones added, or trailing ones dropped. */
GxShape gx_shape_pad(const GxShape *shape);
GxShape gx_shape_trim(const GxShape *shape);
