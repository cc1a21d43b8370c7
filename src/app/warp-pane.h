/* One warp's requests, with buttons to step through them. It emits "stepped" when it comes to show
 * another. */
#pragma once

#include "app/study.h"

#include <adwaita.h>

#define GX_TYPE_WARP_PANE (gx_warp_pane_get_type())
G_DECLARE_FINAL_TYPE(GxWarpPane, gx_warp_pane, GX, WARP_PANE, GtkBox)

/* Shows the costliest request of a line, or for -1 of the line that costs most. The study must
 * outlive the pane. */
void gx_warp_pane_show_line(GxWarpPane *self, GxStudy *study, guint side, gint64 line);

/* After the study has gained something. */
void gx_warp_pane_refresh(GxWarpPane *self);

/* As a GX_ITEM_LINE; rank 0 for none. */
GxShape gx_warp_pane_get_line(GxWarpPane *self);
