/* Makes the figure that shows one frame of a playback. */
#pragma once

#include "chart/output.h"
#include "client/frame.h"
#include "core/report.h"

/* What stays the same from frame to frame. */
typedef struct {
    GxReport *report;
    GxShape size;
    gboolean is_race;
    GxPreview *start; /* a simulation's initial state, once it is known */
} GxScreenplay;

/* Returns a new figure, which the caller frees. */
GxFigure *gx_screenplay_figure(const GxScreenplay *play, const GxFrame *frame);
