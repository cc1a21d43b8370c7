/* A rectangle of cells, from one to billions, of which the figure's zoom shows a part. */
#pragma once

#include "chart/canvas.h"
#include "core/format.h"

typedef struct {
    gint64 cells;       /* in all */
    double from, to;    /* that are shown */
    double start, size; /* on the canvas: of the rectangle, and of a cell */
    gint64 first, each; /* the cell at the image's first pixel, and the cells to a pixel */
    int pixels;
} GxCellAxis;

typedef struct {
    GxRect rect;
    GxCellAxis x, y;
    cairo_surface_t *image;
} GxCellMap;

/* Every cell starts in `colour`. The zoom is spelt out, and is moved back where it passes an edge.
 */
void gx_cell_map_init(GxCellMap *map, GxCanvas *canvas, GxRect rect, GxZoom zoom, gint64 columns,
                      gint64 rows, guint32 colour);
void gx_cell_map_clear(GxCellMap *map);

void gx_cell_map_paint(GxCellMap *map, GxCanvas *canvas);

/* Colours `count` cells in the order of the rows. Each pixel that one of them touches takes it. */
void gx_cell_map_fill(GxCellMap *map, gint64 first, gint64 count, guint32 colour);

/* Asks for the colour of each pixel's last cell. */
void gx_cell_map_sample(GxCellMap *map, guint32 (*colour_of)(gint64 x, gint64 y, gpointer data),
                        gpointer data);

/* Never smaller than `least` each way. */
GxRect gx_cell_map_locate(const GxCellMap *map, gint64 x, gint64 y, gint64 columns, gint64 rows,
                          double least);

gboolean gx_cell_map_pointed(const GxCellMap *map, const GxCanvas *canvas, gint64 *x, gint64 *y);

/* Lines around every `columns` × `rows` cells, where they are far enough apart. */
void gx_cell_map_rule(const GxCellMap *map, GxCanvas *canvas, gint64 columns, gint64 rows,
                      double width);

/* Writes in each cell that is shown, if `widest` fits. */
void gx_cell_map_label(const GxCellMap *map, GxCanvas *canvas, const char *widest,
                       GxText (*text_of)(gint64 x, gint64 y, gpointer data), gpointer data);
