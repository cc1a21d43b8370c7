#include "common/util/shape.h"

#include <math.h>

double gx_shape_volume(const GxShape *shape)
{
    double volume = 1;
    for (guint i = 0; i < shape->rank; i++)
        volume *= (double)shape->n[i];
    return volume;
}

double gx_shape_side(const GxShape *shape)
{
    if (gx_shape_is_cube(shape))
        return (double)gx_shape_at(shape, 0);
    return pow(gx_shape_volume(shape), 1.0 / shape->rank);
}

gboolean gx_shape_is_cube(const GxShape *shape)
{
    for (guint i = 1; i < shape->rank; i++)
        if (shape->n[i] != shape->n[0])
            return FALSE;
    return TRUE;
}

gboolean gx_shape_equal(const GxShape *a, const GxShape *b)
{
    return a->rank == b->rank && memcmp(a->n, b->n, a->rank * sizeof a->n[0]) == 0;
}

gboolean gx_shape_is_like(const GxShape *a, const GxShape *b)
{
    return gx_shape_equal(a, b) ||
           (a->n[0] == b->n[0] && gx_shape_is_cube(a) && gx_shape_is_cube(b));
}

GxShape gx_shape_pad(const GxShape *shape)
{
    return (GxShape){3, {gx_shape_at(shape, 0), gx_shape_at(shape, 1), gx_shape_at(shape, 2)}};
}

GxShape gx_shape_trim(const GxShape *shape)
{
    GxShape trimmed = *shape;
    while (trimmed.rank > 1 && trimmed.n[trimmed.rank - 1] == 1)
        trimmed.rank--;
    return trimmed;
}
