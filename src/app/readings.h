/* Live load, memory, temperature and power. */
#pragma once

#include "client/client.h"

#include <adwaita.h>

#define GX_TYPE_READINGS (gx_readings_get_type())
G_DECLARE_FINAL_TYPE(GxReadings, gx_readings, GX, READINGS, GtkBox)

/* Asks about this device, or GX_CPU_ID, for as long as the widget is on screen. The client must
 * outlive the widget. */
void gx_readings_watch(GxReadings *self, GxClient *client, const char *device);
