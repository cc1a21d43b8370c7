/* The controls under a live output: play, step and reset, the race between CPU and GPU, the rate,
 * and a slider for the operation's main parameter. They change nothing themselves, and emit these
 * signals:
 *
 *   "rate-changed"   play or pause, or the number of steps in a frame
 *   "stepped", "reset", "race-toggled", "value-changed" */
#pragma once

#include "program/client/requests/live-request.h"

#include <adwaita.h>

#define GX_TYPE_PLAYBACK_CONTROLS (gx_playback_controls_get_type())
G_DECLARE_FINAL_TYPE(GxPlaybackControls, gx_playback_controls, GX, PLAYBACK_CONTROLS, GtkBox)

/* Resets every control for this point, paused, without emitting signals. NULL hides the
 * controls. */
void gx_playback_controls_set_up(GxPlaybackControls *self, const GxPoint *point, gboolean can_race);

gboolean gx_playback_controls_is_playing(GxPlaybackControls *self);
GxPlayRate gx_playback_controls_get_rate(GxPlaybackControls *self);

/* Returns whether the brush cools the field or presses it down, instead of the opposite. */
gboolean gx_playback_controls_brush_is_negative(GxPlaybackControls *self);

/* Returns a new object with the slider's value under its parameter's name, for
 * gx_live_request_set(); or NULL if the slider has not been moved. */
JsonObject *gx_playback_controls_new_values(GxPlaybackControls *self);

void gx_playback_controls_pause(GxPlaybackControls *self);
