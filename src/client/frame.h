/* What a `live` request shows at one moment. */
#pragma once

#include "core/channel.h"
#include "core/live.h"

typedef struct {
    guint index;   /* in the report */
    GxPoint point; /* with the values that it has now */
    guint64 step;
    double raced_ms;     /* the time that it has had in a race; NAN unless true and equal */
    GPtrArray *previews; /* GxPreview; empty for a curve */
    double busy_lanes;
    GxCurve *curve; /* or NULL. It is of gx_live_narrow(point, curve_region). */
    GxRegion curve_region;
    double method_error; /* within the curve */
} GxScene;

typedef struct {
    GxScene scenes[GX_LIVE_MAX_POINTS];
    guint n_scenes;
    gboolean is_playing;
    guint64 n_controls; /* how many it has taken into account */
} GxFrame;

GxFrame *gx_frame_read(const GxMessage *message, const GxJob *job, GError **error);
void gx_frame_free(GxFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxFrame, gx_frame_free)
