/* The controls under a live output: play, step and reset, the race, the pace, and a slider for the
 * one number that is worth moving. They only say what the user wants, in these signals:
 *
 *   "pace-changed"   play or pause, or the steps a frame
 *   "stepped", "reset", "race-toggled", "value-changed" */
#pragma once

#include "client/live.h"

#include <adwaita.h>

#define GX_TYPE_TRANSPORT (gx_transport_get_type())
G_DECLARE_FINAL_TYPE(GxTransport, gx_transport, GX, TRANSPORT, GtkBox)

/* Sets every control as this point has it, paused. NULL hides them. It emits nothing. */
void gx_transport_set_up(GxTransport *self, const GxPoint *point, gboolean can_race);

gboolean gx_transport_is_playing(GxTransport *self);
GxPace gx_transport_get_pace(GxTransport *self);

/* Whether the brush cools a field, or presses it down. */
gboolean gx_transport_brush_is_negative(GxTransport *self);

/* The slider's number by its name, for gx_live_set(); or NULL while it has not been moved. */
JsonObject *gx_transport_new_values(GxTransport *self);

void gx_transport_pause(GxTransport *self);
