/* A figure as a file for a slide: PNG of 1920 × 1080, SVG or PDF, by the file's extension. */
#pragma once

#include "chart/figure.h"

typedef struct GxExport GxExport;

/* Whether the name has an extension that can be exported to. */
gboolean gx_export_check_name(const char *path, GError **error);

/* Draws the figure, which is not needed afterwards. */
GxExport *gx_export_new(const GxFigure *figure, const char *path, GError **error);
void gx_export_free(GxExport *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExport, gx_export_free)

/* Compresses and writes. This is the slow half, and any thread may do it. */
gboolean gx_export_write(const GxExport *export, GError **error);
