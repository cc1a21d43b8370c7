/* The page that describes each device, and the CPU. */
#pragma once

#include "common/device/machine.h"
#include "program/chart/draw/figure.h"
#include "program/client/client.h"

#include <adwaita.h>

#define GX_TYPE_DEVICE_PAGE (gx_device_page_get_type())
G_DECLARE_FINAL_TYPE(GxDevicePage, gx_device_page, GX, DEVICE_PAGE, AdwBin)

/* Shows this device. The client must outlive the page. */
void gx_device_page_set_device(GxDevicePage *self, GxClient *client, GxMachine *machine,
                               const GxDevice *device);

/* The memory hierarchy; NULL until there is a device. */
const GxFigure *gx_device_page_get_figure(GxDevicePage *self);
