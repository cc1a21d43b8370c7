/* Up to three extents: a problem size, an array's shape, a block or a grid. */
#pragma once

#include <glib.h>

#define GX_MAX_RANK 3

typedef struct {
    guint rank; /* 0 means "not given" */
    guint64 n[GX_MAX_RANK];
} GxShape;

/* Returns the extent along an axis, or 1 for an axis beyond the rank. */
static inline guint64 gx_shape_at(const GxShape *shape, guint axis)
{
    return axis < shape->rank ? shape->n[axis] : 1;
}

/* Returns the product of the extents. It is a double because a size that the user typed may
 * overflow any integer. */
double gx_shape_volume(const GxShape *shape);

/* Returns the side of the cube with the same volume and rank. Charts use it as a size's position on
 * the axis. */
double gx_shape_side(const GxShape *shape);

gboolean gx_shape_is_cube(const GxShape *shape);
gboolean gx_shape_equal(const GxShape *a, const GxShape *b);

/* Returns whether the shapes are equal, or are cubes with the same side, such as 64 and 64 × 64.
 * One typed number gives such shapes in operations of different rank. */
gboolean gx_shape_is_like(const GxShape *a, const GxShape *b);

/* gx_shape_pad() adds extents of 1 up to rank 3. gx_shape_trim() drops trailing extents of 1, down
 * to rank 1. */
GxShape gx_shape_pad(const GxShape *shape);
GxShape gx_shape_trim(const GxShape *shape);
