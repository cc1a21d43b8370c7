/* Shows one warp's memory requests, with buttons to step through them. It emits "stepped" when it
 * shows another request. */
#pragma once

#include "program/window/inspect/inspect-model.h"

#include <adwaita.h>

#define GX_TYPE_WARP_PANE (gx_warp_pane_get_type())
G_DECLARE_FINAL_TYPE(GxWarpPane, gx_warp_pane, GX, WARP_PANE, GtkBox)

/* Shows the costliest request of a line, or of the costliest line if `line` is -1. The pane borrows
 * the model, and keeps using it. */
void gx_warp_pane_show_line(GxWarpPane *self, GxInspectModel *model, guint kernel_index,
                            gint64 line);

/* Call this when the model has gained details. */
void gx_warp_pane_refresh(GxWarpPane *self);

/* Returns the line on show as a GX_ITEM_LINE item, or a shape of rank 0 if there is none. */
GxShape gx_warp_pane_get_line(GxWarpPane *self);
