/* The reference for `heat` and `wave`: what the output should be, in double precision. */
#pragma once

#include "operations/stencil-common/stencil.h"

/* A rectangle of cells. `bottom` and `right` are exclusive. */
typedef struct {
    gint64 top, bottom, left, right;
} GxCellRange;

/* Returns the domain of dependence: the cells of the input on which the region's final values
 * depend. */
GxCellRange gx_stencil_dependence(const GxStencil *stencil, GxCellRange region);

/* Takes the input through every step. Returns the region's domain of dependence, row by row, in
 * which only the region's own values are final. The caller frees it. */
double *gx_stencil_evolve(const GxStencil *stencil, const void *input, GxCellRange region);

/* A checksum: a weighted sum of the output over a region, compared with the same sum predicted from
 * the input. */
typedef struct {
    GxCellRange region;
    double deviation; /* some cell is at least this far off; NAN if the sum tells nothing */
} GxRegionSum;

/* Returns a GArray of GxRegionSum, which the caller unrefs. They cost a few passes over the field,
 * however many steps there are. In two dimensions there is one for each inner row and column. In
 * one dimension they cover all but `steps` + 1 cells at each end. */
GArray *gx_stencil_checksums(const GxStencil *stencil, const void *input, const void *output);
