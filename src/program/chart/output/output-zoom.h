/* What a zoom into an Output figure selects. Its x runs over the array's columns. For a field, its
 * y runs over the rows, with the last at the bottom. */
#pragma once

#include "common/output/preview.h"
#include "program/chart/draw/canvas.h"

/* Returns the elements of an array's first layer that the zoom shows. */
GxRegion gx_output_region(const GxPoint *point, guint array, GxZoom zoom);

/* The rest is for an operation that has a `plane`. */

/* Returns the part of the complex plane that the point pictures, from its top left corner. */
GxRect gx_output_plane(const GxPoint *point);

/* Returns a new object with the parameters that make a picture of just what the zoom shows. */
JsonObject *gx_output_plane_values(const GxPoint *point, GxZoom zoom);
