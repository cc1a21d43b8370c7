/* Exports a figure as PNG, SVG or PDF, according to the file's extension. */
#pragma once

#include "program/chart/draw/export-style.h"
#include "program/chart/draw/figure.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

typedef struct GxExport GxExport;

/* Checks that the path ends in a supported extension. */
gboolean gx_export_check_name(const char *path, GError **error);

/* Draws the figure as it would be exported, in the style's units. */
void gx_export_draw(const GxFigure *figure, const GxExportStyle *style, cairo_t *cr);

/* Renders the figure in memory, for gx_export_write(). The figure may be freed afterwards. Returns
 * NULL with an error if the extension is not supported or drawing fails. */
GxExport *gx_export_new(const GxFigure *figure, const char *path, const GxExportStyle *style,
                        GError **error);
void gx_export_free(GxExport *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExport, gx_export_free)

/* Whether the export is a PNG. Only then may gx_export_new_pixbuf() be called. */
gboolean gx_export_has_pixels(const GxExport *export);
gboolean gx_export_embeds_code(const GxExport *export);
GdkPixbuf *gx_export_new_pixbuf(const GxExport *export);

/* Compresses and writes the file. This is the slow part, and may run on any thread. Unless `json`
 * is NULL, it is embedded in a PNG. */
gboolean gx_export_write(const GxExport *export, const char *json, GError **error);

/* Returns the JSON that gx_export_write() embedded in a PNG, or NULL with an error if it is
 * missing, damaged or longer than `limit` bytes. The caller frees it. */
char *gx_export_read_embedded_json(GBytes *png, gsize limit, GError **error);
