/* Launch configurations: which block and grid a kernel gets, and whether a device allows them. Each
 * gx_launch_check_ function returns FALSE and sets `error` if the launch is not allowed. */
#pragma once

#include "common/device/device.h"
#include "common/job/point.h"

gboolean gx_launch_check_block(const GxShape *block, const GxDevice *device, GError **error);
gboolean gx_launch_check_grid(const GxShape *grid, const GxDevice *device, GError **error);

/* `max_threads` is the limit in a kernel's `__launch_bounds__`, or 0 where it has none. */
gboolean gx_launch_check_bounds(const GxShape *block, gint64 max_threads, GError **error);

/* Returns the block with its longest side halved until it has at most `max_threads` threads. A
 * limit of 0 leaves it unchanged. */
GxShape gx_launch_shrink_block(GxShape block, gint64 max_threads);

/* Checks that the static and the dynamic shared memory together fit into `most` bytes. */
gboolean gx_launch_check_shared(gsize static_bytes, gsize dynamic_bytes, gsize most,
                                GError **error);

/* Checks that a block or grid that the user gave has no more dimensions than the point's domain. */
gboolean gx_launch_check_rank(const GxShape *shape, const GxPoint *point, GError **error);

/* Sets the point's block and grid from those that the user gave, which have rank 0 if there are
 * none. Returns a translated note if the choice needs explaining, as when a kernel is written for
 * another block and keeps that; otherwise NULL. The caller frees the note. */
char *gx_launch_choose(GxPoint *point, const GxShape *block, const GxShape *grid,
                       const GxDevice *device);

/* How well a launch covers the elements of its domain. */
typedef struct {
    double blocks;
    double threads;
    double idle_threads;     /* launched, but with no element */
    double missed_elements;  /* that no thread reaches */
    GxShape needed_grid;     /* the smallest that reaches every element at once */
    double blocks_wanted[3]; /* the same, not rounded up */
} GxCoverage;

GxCoverage gx_launch_coverage(const GxPoint *point);

/* Returns whether the grid that was asked for leaves elements without a thread. A user's kernel may
 * still be right, if its threads take more elements than those of the variant that it is like. */
gboolean gx_launch_is_too_small(const GxPoint *point);

/* Returns a translated sentence about the elements that the grid misses, or NULL if it misses none.
 * The caller frees it. */
char *gx_launch_explain_shortfall(const GxPoint *point);
