/* The part of the complex plane that a run of `mandelbrot` shows. */
#pragma once

#include "common/job/point.h"

typedef struct {
    gsize height, width;
    double re, im, pixel;
    int iterations;
} GxPlane;

static inline GxPlane gx_plane_of(const GxPoint *point)
{
    return (GxPlane){point->size.n[0],
                     point->size.n[1],
                     gx_point_value(point, "re")->number,
                     gx_point_value(point, "im")->number,
                     gx_point_value(point, "span")->number / (double)point->size.n[1],
                     (int)gx_point_value(point, "iterations")->number};
}

/* Returns how far a column or a row lies from the middle, in pixels. */
static inline double gx_plane_offset(gsize index, gsize count)
{
    return (double)index - 0.5 * (double)(count - 1);
}
