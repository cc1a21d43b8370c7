/* The dialog that sets the size, the scale and the colours of exported charts, with a preview. */
#pragma once

#include "program/chart/draw/export.h"

#include <adwaita.h>

#define GX_TYPE_EXPORT_DIALOG (gx_export_dialog_get_type())
G_DECLARE_FINAL_TYPE(GxExportDialog, gx_export_dialog, GX, EXPORT_DIALOG, AdwWindow)

/* Each valid change is written to `options` at once. `get_figure` is called with `window` for the
 * chart to preview, and may return NULL. */
void gx_export_dialog_show(GtkWindow *window, GxExportOptions *options,
                           const GxFigure *(*get_figure)(gpointer window));
