/* Within chart/output*.c: the panels of an Output figure, and the tiles that they are drawn as. */
#pragma once

#include "program/chart/draw/colour-map.h"
#include "program/chart/output/output-figure.h"

typedef struct {
    const GxOutputPanel *panel;
    guint array;
    gboolean shows_waiting; /* in place of the array: how long each pixel's lane stood idle */
    const char *heading, *line;
    GHashTable *images; /* GxPreview → cairo_surface_t, made when first drawn in a palette */
    const GxPalette *palette;
} GxOutputTile;

typedef struct {
    GxOutputKind output_kind;
    GArray *panels; /* GxOutputPanel */
    GArray *tiles;  /* GxOutputTile: the inputs, then the outputs */
    guint n_inputs;
    GxRange range; /* of a field that evolves; else zeros */
    GStringChunk *texts;
} GxOutputLayout;

#define GX_TILE_AT(layout, index) (&g_array_index((layout)->tiles, GxOutputTile, index))
#define GX_TILE_HEADING_EMS 2.9

/* The next of the tile's previews after `*index`, which starts at 0; or NULL. */
const GxPreview *gx_output_tile_next_preview(const GxOutputTile *tile, guint *index);

/* Stands on the top edge of `rect`. */
void gx_output_tile_draw_heading(GxCanvas *canvas, const GxOutputTile *tile, GxRect rect);

/* Over `count` elements, each a unit wide, with whole ticks, narrowed to a zoom's shares. */
void gx_axis_init_indices(GxAxis *axis, guint64 count, double from, double to, double room);

/* "out[3, 17]" or "out[3, 16:18]", and the value there. */
void gx_output_tile_draw_tooltip(GxCanvas *canvas, const GxOutputTile *tile,
                                 const GxPreview *preview, guint x, guint y);

/* What a tile's colours stand for. */
typedef struct {
    GxColourMap map;
    GxAxis axis;
} GxColourScale;

/* The tile keeps the image. */
cairo_surface_t *gx_field_image(GxOutputTile *tile, const GxPreview *preview,
                                const GxColourScale *scale, const GxPalette *palette);

/* The means of 2 × 2 pixels. `image` keeps it. */
cairo_surface_t *gx_field_image_halved(cairo_surface_t *image);

/* Whether a picture's alpha is left out, because it no longer means opacity. */
gboolean gx_output_tile_drops_alpha(const GxOutputTile *tile);

void gx_field_plot_draw(GxOutputLayout *layout, GxCanvas *canvas, GxRect area);
void gx_vector_plot_draw(GxOutputLayout *layout, GxCanvas *canvas, GxRect area);
void gx_number_cards_draw(GxOutputLayout *layout, GxCanvas *canvas, GxRect area);
void gx_output_add_text(const GxOutputLayout *layout, GxFigure *figure);

/* The part of the complex plane that a point pictures, from its top left corner. */
GxRect gx_output_plane(const GxPoint *point);
