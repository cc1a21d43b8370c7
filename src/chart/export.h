/* A figure as a file: PNG, SVG or PDF, by the file's extension. */
#pragma once

#include "chart/export-style.h"
#include "chart/figure.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

typedef struct GxExport GxExport;

/* Whether the name has an extension that can be exported to. */
gboolean gx_export_check_name(const char *path, GError **error);

/* Draws the figure as an export has it, in the style's units. */
void gx_export_draw(const GxFigure *figure, const GxExportStyle *style, cairo_t *cr);

/* Draws the figure, which is not needed afterwards. */
GxExport *gx_export_new(const GxFigure *figure, const char *path, const GxExportStyle *style,
                        GError **error);
void gx_export_free(GxExport *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExport, gx_export_free)

/* Whether it is a PNG; and then its pixels. */
gboolean gx_export_has_pixels(const GxExport *export);
gboolean gx_export_embeds_code(const GxExport *export);
GdkPixbuf *gx_export_new_pixbuf(const GxExport *export);

/* Compresses and writes. This is the slow half, and any thread may do it. A PNG carries `cargo`, if
 * that is not NULL. */
gboolean gx_export_write(const GxExport *export, const char *cargo, GError **error);

gboolean gx_export_is_png(GBytes *file);

/* What such a file carries, of at most `limit` bytes. */
char *gx_export_read_cargo(GBytes *png, gsize limit, GError **error);
