/* The controls under a live output: play, step and reset, the race between CPU and GPU, the rate,
 * and a slider for the operation's main parameter. They change nothing themselves, and emit these
 * signals:
 *
 *   "pace-changed"   play or pause, or the number of steps in a frame
 *   "stepped", "reset", "race-toggled", "value-changed" */
#pragma once

#include "client/live.h"

#include <adwaita.h>

#define GX_TYPE_TRANSPORT (gx_transport_get_type())
G_DECLARE_FINAL_TYPE(GxTransport, gx_transport, GX, TRANSPORT, GtkBox)

/* Resets every control for this point, paused, without emitting signals. NULL hides the
 * controls. */
void gx_transport_set_up(GxTransport *self, const GxPoint *point, gboolean can_race);

gboolean gx_transport_is_playing(GxTransport *self);
GxPace gx_transport_get_pace(GxTransport *self);

/* Returns whether the brush cools the field or presses it down, instead of the opposite. */
gboolean gx_transport_brush_is_negative(GxTransport *self);

/* Returns a new object with the slider's value under its parameter's name, for gx_live_set(); or
 * NULL if the slider has not been moved. */
JsonObject *gx_transport_new_values(GxTransport *self);

void gx_transport_pause(GxTransport *self);
