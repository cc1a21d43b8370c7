/* Chooses the best rates that are known for a device. */
#pragma once

#include "common/device/device.h"

/* Returns the device's own calibration; or else that of a built-in profile of the same model of
 * card; or else rates that follow from its specifications. Every rate is finite and above 0. Any
 * thread may call it, and it takes microseconds. */
GxCardRates gx_device_rates(const GxDevice *device);

/* Returns whether times that were recorded on one card hold for the device: it is of the same
 * model, and no profile file gives it other rates. */
gboolean gx_device_performs_like(const GxDevice *device, const GxDevice *recorded);

/* Whether L1 and shared memory divide one store between them, as they do from Volta on. */
gboolean gx_device_l1_is_unified(const GxDevice *device);

/* Returns the nominal size of an SM's L1 cache while no shared memory is in use. Calibration finds
 * a little less. */
double gx_device_l1_cache_bytes(const GxDevice *device);
