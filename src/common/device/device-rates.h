/* Chooses the best rates that are known for a device. */
#pragma once

#include "common/device/device.h"

/* Returns the device's own calibration; or else that of a built-in profile of the same model of
 * card; or else rates that follow from its specifications. Every rate is finite and above 0. Any
 * thread may call it, and it takes microseconds. */
GxCardRates gx_device_rates(const GxDevice *device);
