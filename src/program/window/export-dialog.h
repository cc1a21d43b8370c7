/* The dialog that sets the size, the scale and the colours of exported charts, with a preview. */
#pragma once

#include "program/window/page/page-stack.h"

#define GX_TYPE_EXPORT_DIALOG (gx_export_dialog_get_type())
G_DECLARE_FINAL_TYPE(GxExportDialog, gx_export_dialog, GX, EXPORT_DIALOG, AdwWindow)

/* Previews the chart of the page in view. Each valid change is written to the stack's export
 * options at once. */
void gx_export_dialog_show(GxPageStack *pages);
