/* The page that describes each of the current machine's devices, and its CPU. */
#pragma once

#include "program/window/page/page.h"

#define GX_TYPE_DEVICE_PAGE (gx_device_page_get_type())
G_DECLARE_FINAL_TYPE(GxDevicePage, gx_device_page, GX, DEVICE_PAGE, GxPage)
