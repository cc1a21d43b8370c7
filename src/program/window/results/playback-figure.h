/* Makes the figure that shows one frame of a playback. */
#pragma once

#include "common/result/report.h"
#include "program/chart/output/output-figure.h"
#include "program/client/requests/live-frame.h"

/* What stays the same from frame to frame. */
typedef struct {
    GxReport *report;
    GxShape size;
    gboolean is_race;
    GxPreview *start; /* a simulation's initial state, once it is known */
} GxPlaybackContext;

/* Returns a new figure, which the caller frees. */
GxFigure *gx_playback_figure(const GxPlaybackContext *context, const GxLiveFrame *frame);
