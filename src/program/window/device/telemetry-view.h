/* Four cards that show a device's load, memory in use, temperature and power as they change. */
#pragma once

#include "program/client/client.h"

#include <adwaita.h>

#define GX_TYPE_TELEMETRY_VIEW (gx_telemetry_view_get_type())
G_DECLARE_FINAL_TYPE(GxTelemetryView, gx_telemetry_view, GX, TELEMETRY_VIEW, GtkBox)

/* Shows this device, or GX_CPU_ID. It is polled through `client`, which is borrowed, only while the
 * widget is mapped. */
void gx_telemetry_view_watch(GxTelemetryView *self, GxClient *client, const char *device);
