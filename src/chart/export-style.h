/* The size and the colours of an exported chart. */
#pragma once

#include <glib.h>

/* As they are typed. NULL asks for the default. */
typedef struct {
    char *size; /* a preset's name, or WIDTHxHEIGHT */
    char *scale;
    gboolean dark;
    gboolean embeds_code; /* all of it, in a PNG and in the other exports */
} GxStyleWords;

void gx_style_words_clear(GxStyleWords *words);

typedef struct {
    int width, height; /* in units, of which ordinary type is 20 high */
    double scale;      /* a PNG's pixels to a unit */
    double unit_mm;    /* on paper; 0 for a screen */
    gboolean dark, embeds_code;
} GxExportStyle;

typedef struct {
    const char *name, *title;
    GxExportStyle style;
} GxExportPreset;

/* The first is the default, and the last has no name. */
extern const GxExportPreset gx_export_presets[];

gboolean gx_export_style_parse(GxExportStyle *style, const GxStyleWords *words, GError **error);

/* Of a PNG. */
int gx_export_style_pixels(const GxExportStyle *style, int units);
