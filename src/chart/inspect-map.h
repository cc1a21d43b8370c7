/* Between inspect-map.c, which lays the launch map out, and inspect-cells.c, which colours it. */
#pragma once

#include "chart/cell-map.h"
#include "chart/inspect.h"

/* In the palette's series. */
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
    GxInspection *sides[2];
    GxShape pinned;
    gint64 layer;
    GxShape extent;     /* along x, y and z: the threads, and any that are wanted but missing */
    GHashTable *blocks; /* a number → its GxTracedBlock */
} GxLaunchMap;

typedef struct {
    int array; /* or -1 for the threads */
    gint64 columns, rows, layer;
    GxCellMap cells;
} GxMapPanel;

/* The thread or the element in a cell; rank 0 where there is none. */
GxShape gx_map_item_at(const GxLaunchMap *map, const GxMapPanel *panel, gint64 x, gint64 y);

/* Colours and paints its cells, with `item` and all that is linked to it marked. */
void gx_map_draw_panel(const GxLaunchMap *map, GxMapPanel *panel, GxCanvas *canvas, GxShape item);

/* The elements of an array that is meant to be written which nothing wrote; 0 if not known. */
gint64 gx_map_count_unwritten(const GxInspection *inspection, guint array);
