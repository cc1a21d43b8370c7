/* One frame of a "live" request: the output of each of its points at one moment. */
#pragma once

#include "common/output/live-output.h"
#include "common/protocol/channel.h"

typedef struct {
    guint index;   /* of the point in the report */
    GxPoint point; /* with its current parameter values */
    guint64 step;
    double raced_ms;     /* its running time in a race; NAN unless times are real and comparable */
    GPtrArray *previews; /* GxPreview; empty for a curve */
    double busy_lanes;
    GxCurve *curve; /* or NULL; it covers gx_live_narrow_curve(point, curve_region) */
    GxRegion curve_region;
    double method_error; /* within the curve */
} GxFramePoint;

typedef struct {
    GxFramePoint points[GX_MAX_LIVE_POINTS];
    guint n_points;
    gboolean is_playing;
    guint64 n_controls; /* how many control messages the frame reflects */
} GxLiveFrame;

/* Decodes a "frame" reply. Returns a new frame, or NULL and an error. */
GxLiveFrame *gx_live_frame_read(const GxMessage *message, const GxJob *job, GError **error);
void gx_live_frame_free(GxLiveFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxLiveFrame, gx_live_frame_free)
