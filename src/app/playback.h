/* A run's output at one size, held live in the runner: which points those are, their newest frame,
 * and the figure that shows it. */
#pragma once

#include "chart/views.h"
#include "client/live.h"

typedef struct GxPlayback GxPlayback;

/* The entry whose output stands for the others at that size, or NULL if none can be live. */
const GxEntry *gx_playback_lead(GxReport *report, const GxShape *size);

/* Whether a CPU variant and a kernel were both asked for at that size. */
gboolean gx_playback_can_race(const GxReport *report, const GxShape *size);

/* There must be a lead. */
GxPlayback *gx_playback_new(GxClient *client, GxReport *report, const GxShape *size,
                            gboolean is_race, const GxLiveListener *listener);
void gx_playback_free(GxPlayback *playback);

GxLive *gx_playback_live(const GxPlayback *playback);

/* Asks for what the zoom shows, in at most so many pixels. */
void gx_playback_look(GxPlayback *playback, GxZoom zoom, guint width, guint height);

/* At shares of the field, from the left and the bottom. */
void gx_playback_paint(GxPlayback *playback, double x, double y, gboolean is_negative);

void gx_playback_fetch(GxPlayback *playback, const GxExcerpt *excerpt);

/* The figure of the newest frame, or NULL if no new one has come. */
GxFigure *gx_playback_take_figure(GxPlayback *playback);
