/* Within chart/output*.c: the panels of an Output figure, and the tiles that they are drawn as. */
#pragma once

#include "chart/colour-map.h"
#include "chart/output.h"

typedef struct {
    const GxOutputPanel *panel;
    guint array;
    gboolean shows_waiting; /* in place of the array: how long each pixel's lane stood idle */
    const char *heading, *line;
    GHashTable *images; /* GxPreview → cairo_surface_t, made when first drawn in a palette */
    const GxPalette *palette;
} GxTile;

typedef struct {
    GxLook look;
    GArray *panels; /* GxOutputPanel */
    GArray *tiles;  /* GxTile: the inputs, then the outputs */
    guint n_inputs;
    GxRange range; /* of a field that evolves; else zeros */
    GStringChunk *texts;
} GxSheet;

#define GX_TILE(sheet, index) (&g_array_index((sheet)->tiles, GxTile, index))
#define GX_TILE_HEADING_EMS 2.9

/* The next of the tile's previews after `*index`, which starts at 0; or NULL. */
const GxPreview *gx_tile_next_preview(const GxTile *tile, guint *index);

/* Stands on the top edge of `rect`. */
void gx_tile_draw_heading(GxCanvas *canvas, const GxTile *tile, GxRect rect);

/* Over `count` elements, each a unit wide, with whole ticks, narrowed to a zoom's shares. */
void gx_axis_init_indices(GxAxis *axis, guint64 count, double from, double to, double room);

/* "out[3, 17]" or "out[3, 16:18]", and the value there. */
void gx_tile_draw_tip(GxCanvas *canvas, const GxTile *tile, const GxPreview *preview, guint x,
                      guint y);

/* What a tile's colours stand for. */
typedef struct {
    GxColourMap map;
    GxAxis axis;
} GxScale;

/* The tile keeps the image. */
cairo_surface_t *gx_tile_image(GxTile *tile, const GxPreview *preview, const GxScale *scale,
                               const GxPalette *palette);

/* The means of 2 × 2 pixels. `image` keeps it. */
cairo_surface_t *gx_image_halved(cairo_surface_t *image);

/* Whether a picture's alpha is left out, because it no longer means opacity. */
gboolean gx_tile_drops_alpha(const GxTile *tile);

void gx_sheet_draw_fields(GxSheet *sheet, GxCanvas *canvas, GxRect area);
void gx_sheet_draw_lines(GxSheet *sheet, GxCanvas *canvas, GxRect area);
void gx_sheet_draw_numbers(GxSheet *sheet, GxCanvas *canvas, GxRect area);
void gx_sheet_add_words(const GxSheet *sheet, GxFigure *figure);

/* The part of the complex plane that a point pictures, from its top left corner. */
GxRect gx_output_plane(const GxPoint *point);
