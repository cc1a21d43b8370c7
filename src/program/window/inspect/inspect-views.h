/* The tabs of the Inspect page, which draw a GxInspectModel. It emits "chart-changed" when another
 * chart comes into view, and "launch-chosen" when the user selects another launch. */
#pragma once

#include "program/experiment/experiment.h"
#include "program/window/inspect/inspect-model.h"

#include <adwaita.h>

#define GX_TYPE_INSPECT_VIEWS (gx_inspect_views_get_type())
G_DECLARE_FINAL_TYPE(GxInspectViews, gx_inspect_views, GX, INSPECT_VIEWS, GtkBox)

/* Updates the views after the model has changed. They borrow the model, and keep using it. */
void gx_inspect_views_show(GxInspectViews *self, GxInspectModel *model, GxInspectChange change);

/* Selects the first launch, which every job has. With `zooms_out`, also resets the launch map's
 * zoom. */
void gx_inspect_views_rewind(GxInspectViews *self, gboolean zooms_out);

/* Returns the selected launch, counted from 0. */
gint64 gx_inspect_views_get_launch(GxInspectViews *self);

/* The selected launch, layer and line. Set them just before the model starts a trace. */
void gx_inspect_views_set_selection(GxInspectViews *self, GxInspectSelection selection);
GxInspectSelection gx_inspect_views_get_selection(GxInspectViews *self);

/* Returns the chart in view, or NULL while there is none. */
const GxFigure *gx_inspect_views_get_figure(GxInspectViews *self);

/* Returns the name of the tab in view. */
const char *gx_inspect_views_get_name(GxInspectViews *self);

/* Shows the tab of that name. NULL or an unknown name shows the memory tab. */
void gx_inspect_views_choose(GxInspectViews *self, const char *name);
