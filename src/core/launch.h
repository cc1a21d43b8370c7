/* Launch arithmetic: which block and grid a kernel gets, and whether a device can take them. */
#pragma once

#include "core/device.h"
#include "core/point.h"

gboolean gx_launch_check_block(const GxShape *block, const GxDevice *device, GError **error);
gboolean gx_launch_check_grid(const GxShape *grid, const GxDevice *device, GError **error);

/* `max_threads` is the limit in a kernel's `__launch_bounds__`, or 0 where it has none. */
gboolean gx_launch_check_bounds(const GxShape *block, gint64 max_threads, GError **error);

/* The block with its longest side halved until it has no more threads than that, if that is not 0.
 */
GxShape gx_launch_shrink_block(GxShape block, gint64 max_threads);

/* Whether both kinds of shared memory together fit into the most that a block may have. */
gboolean gx_launch_check_shared(gsize static_bytes, gsize dynamic_bytes, gsize most,
                                GError **error);

/* Whether a typed block or grid has no more dimensions than the point's domain has. */
gboolean gx_launch_check_rank(const GxShape *shape, const GxPoint *point, GError **error);

/* Sets the point's block and grid from the typed ones (rank 0 when there are none). A kernel that
 * is written for another block keeps its own, and the sentence returned says so. */
char *gx_launch_choose(GxPoint *point, const GxShape *block, const GxShape *grid,
                       const GxDevice *device);

typedef struct {
    double blocks;
    double threads;
    double idle_threads;     /* launched, but with no element */
    double missed_elements;  /* that no thread reaches */
    GxShape needed_grid;     /* the smallest that reaches every element at once */
    double blocks_wanted[3]; /* the same, not rounded up */
} GxCoverage;

GxCoverage gx_launch_coverage(const GxPoint *point);

/* A sentence on the elements that the grid misses, or NULL when it misses none. */
char *gx_launch_explain_shortfall(const GxPoint *point);
