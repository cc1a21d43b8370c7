/* The figure of one live frame. */
#pragma once

#include "chart/output.h"
#include "client/frame.h"
#include "core/report.h"

/* What stays the same from frame to frame. */
typedef struct {
    GxReport *report;
    GxShape size;
    gboolean is_race;
    GxPreview *start; /* of a field that evolves, once it is known */
} GxScreenplay;

GxFigure *gx_screenplay_figure(const GxScreenplay *play, const GxFrame *frame);
