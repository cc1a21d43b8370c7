/* The figures that show an inspection. Each function returns a new figure, which keeps a reference
 * to its inspections. `kernels[1]` is a second kernel to compare with, or NULL. */
#pragma once

#include "common/inspection/inspection.h"
#include "program/chart/draw/figure.h"

/* What is under the pointer. A canvas's `pointed_item` holds three numbers: one of these kinds, and
 * the two numbers named here. */
typedef enum {
    GX_ITEM_LINE,   /* the index in `kernels`, and the line's index */
    GX_ITEM_THREAD, /* a block, and the thread */
    /* Add the array's index to this. The block that lies over the element, and the element. */
    GX_ITEM_ELEMENT,
} GxInspectItem;

/* The launch map: the threads beside the arrays that they touch. `pinned` is the thread or element
 * to explain while the pointer is over none. If it has rank 0, a thread is chosen. */
GxFigure *gx_launch_map_figure(GxInspection *inspection, GxShape pinned, gint64 layer);

/* Returns the number of layers along z. */
gint64 gx_launch_map_layers(const GxInspection *inspection);

/* The blocks on one SM, the waves of the grid, and how occupancy would change. */
GxFigure *gx_occupancy_figure(GxInspection *inspection);

/* The source, with each line's memory statistics. `chosen` is the GX_ITEM_LINE to highlight, or has
 * rank 0. */
GxFigure *gx_annotated_source_figure(GxInspection *const kernels[2], GxShape chosen);

/* The terms of the estimated time, and the lines that take the most of it. */
GxFigure *gx_why_figure(GxInspection *const kernels[2]);

/* One warp's memory request. `request` may be NULL. */
GxFigure *gx_warp_figure(GxInspection *inspection, const GxMemoryRequest *request);

/* The findings with their source lines or, if there are none, what was looked for. */
GxFigure *gx_findings_figure(GxInspection *const kernels[2]);

/* Returns the height, in ems, that the findings figure needs in order to show every finding. */
double gx_findings_height(GxInspection *const kernels[2]);

/* For those functions' own files. Returns a figure that has its caption. Its data is a zeroed
 * struct of `bytes` that starts with `GxInspection *kernels[2]`, and gx_inspect_figure_free_data()
 * frees it. */
GxFigure *gx_inspect_figure_new(GxFigureDrawFunc draw, GxInspection *first, GxInspection *second,
                                gsize bytes);
void gx_inspect_figure_free_data(gpointer data);
