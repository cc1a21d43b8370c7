/* The pictures of an inspection. Each figure keeps a reference to what it draws. */
#pragma once

#include "chart/figure.h"
#include "core/inspection.h"

/* What the pointer finds in them, as a canvas's `pointed_item`: one of these, and two numbers. */
typedef enum {
    GX_ITEM_LINE,    /* a side, and the line's index */
    GX_ITEM_THREAD,  /* a block, and the thread */
    GX_ITEM_ELEMENT, /* plus an array's index: the block that lies over it, and the element */
} GxItem;

/* `pinned` is the thread or the element that is explained while the pointer is on none; rank 0
 * chooses one. */
GxFigure *gx_launch_map_figure(GxInspection *inspection, GxShape pinned, gint64 layer);

/* How many it has along z. */
gint64 gx_launch_map_layers(const GxInspection *inspection);

GxFigure *gx_occupancy_figure(GxInspection *inspection);

/* `sides[1]` may be NULL. `chosen` is a GX_ITEM_LINE, or has rank 0. */
GxFigure *gx_lines_figure(GxInspection *const sides[2], GxShape chosen);

/* `request` may be NULL. */
GxFigure *gx_warp_figure(GxInspection *inspection, const GxRequest *request);

GxFigure *gx_findings_figure(GxInspection *const sides[2]);

/* The height that shows them all, in ems. */
double gx_findings_height(GxInspection *const sides[2]);

/* The pictures by name. NULL is "memory". `line` is the source line of "warp", or 0 for the
 * costliest; `layer` is the z of "launch". */
extern const char *const gx_inspect_view_names[];
gboolean gx_inspect_view_check(const char *view, GError **error);
GxFigure *gx_inspect_view_figure(const char *view, GxInspection *const sides[2], int line,
                                 int layer, GError **error);

/* For those functions: a figure with the caption, whose data is a zeroed struct of `bytes` that
 * starts with `GxInspection *sides[2]`. `clear` may be NULL. */
GxFigure *gx_inspect_figure_new(GxInspection *first, GxInspection *second, gsize bytes,
                                GDestroyNotify clear);
