/* The dialog that sets the size, the scale and the colours of exported charts, with a preview. */
#pragma once

#include "chart/export.h"

#include <adwaita.h>

#define GX_TYPE_STYLE_DIALOG (gx_style_dialog_get_type())
G_DECLARE_FINAL_TYPE(GxStyleDialog, gx_style_dialog, GX, STYLE_DIALOG, AdwWindow)

/* Each valid change is written to `words` at once. `figure_of` is called with `window` for the
 * chart to preview, and may return NULL. */
void gx_style_dialog_show(GtkWindow *window, GxStyleWords *words,
                          const GxFigure *(*figure_of)(gpointer window));
