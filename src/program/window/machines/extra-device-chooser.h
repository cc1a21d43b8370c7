/* The choice of further devices for an experiment to run on. It hides when there are none, and
 * emits "changed" when the choice has. */
#pragma once

#include "common/device/machine.h"
#include "program/client/client.h"

#include <adwaita.h>

#define GX_TYPE_EXTRA_DEVICE_CHOOSER (gx_extra_device_chooser_get_type())
G_DECLARE_FINAL_TYPE(GxExtraDeviceChooser, gx_extra_device_chooser, GX, EXTRA_DEVICE_CHOOSER,
                     AdwBin)

/* A device, and the way to it. */
typedef struct {
    GxClient *client;
    GxMachine *machine;
    const GxDevice *device;
    const char *label; /* interned */
} GxDeviceChoice;

/* A GArray of GxDeviceChoice. Those that were ticked before stay so. */
void gx_extra_device_chooser_offer(GxExtraDeviceChooser *self, const GArray *seats);

/* The devices of one machine that take part. */
typedef struct {
    GxClient *client;
    GxMachine *machine;
    const char *devices; /* as --device takes them; interned */
} GxMachineDevices;

/* A GArray of GxMachineDevices for `lead` and the ticked seats, with the lead's first. */
GArray *gx_extra_device_chooser_gather(GxExtraDeviceChooser *self, const GxDeviceChoice *lead);
