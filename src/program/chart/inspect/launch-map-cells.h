/* Colours the cells of the launch map: threads by the state of their warp, and elements by how they
 * were accessed. launch-map.c lays the panels out. */
#pragma once

#include "program/chart/draw/cell-map.h"
#include "program/chart/inspect/inspect-figure.h"

/* Indices into the palette's series. */
enum {
    GX_MAP_MISSED = 0,
    GX_MAP_PART_WARP = 1,
    GX_MAP_WARP = 3,
    GX_MAP_WRITTEN = 7,
    GX_MAP_READ = 5,
    GX_MAP_MARKED = 6,
    GX_MAP_UPDATED = 2,
    GX_MAP_IDLE = 11,
};

typedef struct {
    GxInspection *kernels[2];
    GxShape pinned;
    gint64 layer;
    /* The threads along x, y and z, including any that the data needs but the launch lacks. */
    GxShape extent;
    GHashTable *blocks; /* block number → GxTracedBlock */
} GxLaunchMap;

typedef struct {
    int array; /* or -1 for the threads */
    gint64 columns, rows, layer;
    GxCellMap cells;
} GxLaunchPanel;

/* Returns the thread or the element in a cell, as a GxInspectItem with its numbers. It has rank 0
 * if there is none. */
GxShape gx_launch_map_item_at(const GxLaunchMap *map, const GxLaunchPanel *panel, gint64 x,
                              gint64 y);

/* Colours and paints the panel's cells, and marks `item` and the threads or elements linked to
 * it. */
void gx_launch_map_draw_panel(const GxLaunchMap *map, GxLaunchPanel *panel, GxCanvas *canvas,
                              GxShape item);

/* Returns how many elements of an output array no thread wrote, or 0 if that is not known. */
gint64 gx_launch_map_count_unwritten(const GxInspection *inspection, guint array);
