/* Asks the runner for a device's load, memory, temperature and power, twice a second. */
#pragma once

#include "common/device/machine.h"
#include "program/client/client.h"

typedef struct GxTelemetryPoller GxTelemetryPoller;

typedef void (*GxTelemetryFunc)(const GxTelemetry *now, gpointer data);

/* `device` is a device's id, or GX_CPU_ID. `client` is borrowed. */
GxTelemetryPoller *gx_telemetry_poller_start(GxClient *client, const char *device,
                                             GxTelemetryFunc received, gpointer data);
void gx_telemetry_poller_free(GxTelemetryPoller *self);
