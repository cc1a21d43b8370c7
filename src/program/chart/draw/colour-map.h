/* Colour maps for values, and the colour bar that explains them. Each map is a path through the
 * Oklab colour space, sampled at even distances, so that equal steps in value look equally
 * large. */
#pragma once

#include "program/chart/draw/plot.h"

typedef enum {
    GX_COLOURS_HOT,    /* black, purple, orange, pale yellow */
    GX_COLOURS_COOL,   /* indigo, teal, green, yellow */
    GX_COLOURS_SIGNED, /* blue, white, red */
    GX_N_COLOUR_MAPS,
} GxColourMap;

#define GX_COLOUR_STEPS 256

/* Returns the colour, as 0xRRGGBB, for a `share` from 0 to 1. Other shares are clamped. */
guint32 gx_colour_map_at(GxColourMap map, double share);

/* Returns the colour that lies `share` of the way from `from` to `to`. */
guint32 gx_colour_blend(guint32 from, guint32 to, double share);

/* Returns near-black or white, whichever is readable on `colour`. */
guint32 gx_colour_for_text_on(guint32 colour);

/* The bar is drawn to the right of `beside`, and needs gx_colour_bar_width() there. */
double gx_colour_bar_width(GxCanvas *canvas, const GxAxis *axis);
void gx_colour_bar_draw(GxCanvas *canvas, GxRect beside, const GxAxis *axis, GxColourMap map,
                        gboolean is_reversed);
