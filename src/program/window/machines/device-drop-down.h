/* The drop-down list in the header bar, in which the user selects a device or adds a machine. */
#pragma once

#include "program/window/machines/current-device.h"

#include <adwaita.h>

#define GX_TYPE_DEVICE_DROP_DOWN (gx_device_drop_down_get_type())
G_DECLARE_FINAL_TYPE(GxDeviceDropDown, gx_device_drop_down, GX, DEVICE_DROP_DOWN, AdwBin)

/* Shows the choices of `current`, which is borrowed. Call it again when they have changed. */
void gx_device_drop_down_show(GxDeviceDropDown *self, GxCurrentDevice *current);
