/* Live load, memory, temperature and power. */
#pragma once

#include "program/client/client.h"

#include <adwaita.h>

#define GX_TYPE_TELEMETRY_VIEW (gx_telemetry_view_get_type())
G_DECLARE_FINAL_TYPE(GxTelemetryView, gx_telemetry_view, GX, TELEMETRY_VIEW, GtkBox)

/* Asks about this device, or GX_CPU_ID, for as long as the widget is on screen. The client must
 * outlive the widget. */
void gx_telemetry_view_watch(GxTelemetryView *self, GxClient *client, const char *device);
