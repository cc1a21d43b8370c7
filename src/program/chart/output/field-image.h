/* Colours the pixels of a field's preview, as a Cairo image. */
#pragma once

#include "program/chart/output/output-layout.h"

/* This colour is in no colour map, so it cannot be mistaken for a value. */
#define GX_NOT_FINITE_COLOUR 0x00e5ff

/* What a style's `paint` works on. */
struct GxFieldPainter {
    const GxOutputTile *tile;
    const GxPreview *preview;
    const GxColourScale *scale;
    guint32 *pixels; /* to be set: (x, y) is at y * pitch + x */
    gsize pitch;
    struct GxColourMemo *memos;
};

/* Returns the colour of a value on the painter's scale. */
guint32 gx_field_colour_of(const GxFieldPainter *painter, double value);

/* The default `paint`: gives each pixel the colour of its value. */
void gx_field_paint_values(const GxFieldPainter *painter);

/* Returns the image of one of the tile's previews. It belongs to the tile. */
cairo_surface_t *gx_field_image(const GxOutputStyle *style, GxOutputTile *tile,
                                const GxPreview *preview, const GxColourScale *scale,
                                const GxPalette *palette);

/* Returns the image at half its size, with the mean of each 2 × 2 pixels. It belongs to `image`. */
cairo_surface_t *gx_field_image_halved(cairo_surface_t *image);
