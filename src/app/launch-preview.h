/* What a plan will launch, before it does: the count of blocks, and the idle threads. */
#pragma once

#include "core/plan.h"

#include <adwaita.h>

#define GX_TYPE_LAUNCH_PREVIEW (gx_launch_preview_get_type())
G_DECLARE_FINAL_TYPE(GxLaunchPreview, gx_launch_preview, GX, LAUNCH_PREVIEW, GtkBox)

/* It hides itself when the plan, which may be NULL, has no kernel. */
void gx_launch_preview_show(GxLaunchPreview *self, const GxPlan *plan);
