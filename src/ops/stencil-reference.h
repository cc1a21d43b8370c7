/* What the output of `heat` or `wave` should be, in double precision. */
#pragma once

#include "ops/stencil.h"

/* The bottom and the right are one past the end. */
typedef struct {
    gint64 top, bottom, left, right;
} GxRegion;

/* The cells on which a region's last values depend. */
GxRegion gx_stencil_dependence(const GxStencil *stencil, GxRegion region);

/* The input taken through every step, over the region's domain of dependence, row by row. Only the
 * values within the region itself are final. */
double *gx_stencil_evolve(const GxStencil *stencil, const void *input, GxRegion region);

/* A weighted sum of the output over a region, against the same sum worked out from the input. */
typedef struct {
    GxRegion region;
    double deviation; /* some cell is at least this far off; NAN where the sum says nothing */
} GxChecksum;

/* These cost a few passes over the field, however many steps there are. In two dimensions there is
 * one for each inner row and column. In one they cover all but `steps` + 1 cells at each end. */
GArray *gx_stencil_checksums(const GxStencil *stencil, const void *input, const void *output);
