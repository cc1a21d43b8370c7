/* A study's pictures. It emits "chart-changed" when another comes into view, and "launch-chosen".
 */
#pragma once

#include "app/study.h"
#include "experiment/experiment.h"

#include <adwaita.h>

#define GX_TYPE_INSPECT_VIEWS (gx_inspect_views_get_type())
G_DECLARE_FINAL_TYPE(GxInspectViews, gx_inspect_views, GX, INSPECT_VIEWS, GtkBox)

/* The study must outlive the views. */
void gx_inspect_views_show(GxInspectViews *self, GxStudy *study, GxStudyNews news);

/* Back to the first launch, which any job has. */
void gx_inspect_views_rewind(GxInspectViews *self, gboolean zooms_out);
gint64 gx_inspect_views_get_launch(GxInspectViews *self);

/* The launch, the layer and the line: for the study that is about to begin, and as they are. */
void gx_inspect_views_wish(GxInspectViews *self, GxPart part);
GxPart gx_inspect_views_get_part(GxInspectViews *self);

/* NULL while there is none. */
const GxFigure *gx_inspect_views_get_figure(GxInspectViews *self);
const char *gx_inspect_views_get_name(GxInspectViews *self);

/* Any other name, or NULL, chooses the lines. */
void gx_inspect_views_choose(GxInspectViews *self, const char *name);
