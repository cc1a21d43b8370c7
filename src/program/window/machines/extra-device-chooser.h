/* The "Also Run On" button, with a check box for each other device that an experiment could run on
 * too. It hides when there are none, and emits "changed" when the ticked devices change. */
#pragma once

#include "program/window/machines/current-device.h"

#include <adwaita.h>

#define GX_TYPE_EXTRA_DEVICE_CHOOSER (gx_extra_device_chooser_get_type())
G_DECLARE_FINAL_TYPE(GxExtraDeviceChooser, gx_extra_device_chooser, GX, EXTRA_DEVICE_CHOOSER,
                     AdwBin)

/* Lists the `extras` of `current`. A device that was ticked before stays ticked. */
void gx_extra_device_chooser_show(GxExtraDeviceChooser *self, const GxCurrentDevice *current);

/* Adds the ticked devices, other than `except`, to a GArray of GxMachineDevices. */
void gx_extra_device_chooser_add_ticked(GxExtraDeviceChooser *self, GArray *machines,
                                        const GxDevice *except);
