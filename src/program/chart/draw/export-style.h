/* The size and the colours of an exported chart. */
#pragma once

#include <glib.h>

/* The export options as the user typed them. NULL selects the default. */
typedef struct {
    char *size; /* a preset's name, or WIDTHxHEIGHT */
    char *scale;
    gboolean dark;
    gboolean embeds_code; /* whether exports carry the user's code in full */
} GxExportOptions;

void gx_export_options_clear(GxExportOptions *options);

typedef struct {
    int width, height; /* in units; the normal font is 20 units high */
    double scale;      /* a PNG's pixels per unit */
    double unit_mm;    /* the size of a unit on paper; 0 for a screen */
    gboolean dark, embeds_code;
} GxExportStyle;

typedef struct {
    const char *name, *title;
    GxExportStyle style;
} GxExportPreset;

/* The first preset is the default. The table ends with a row that has no name. */
extern const GxExportPreset gx_export_presets[];

gboolean gx_export_style_parse(GxExportStyle *style, const GxExportOptions *options,
                               GError **error);

/* Converts a length in units to a PNG's pixels. */
int gx_export_style_pixels(const GxExportStyle *style, int units);
