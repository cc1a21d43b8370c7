/* The rates of a card that nobody has calibrated. They follow from its specifications, and from
 * what is published about its architecture. Where nothing is, the H200's measured rates are scaled
 * by the clock or the bandwidth. docs/user/calibration.md lists the sources. */
#pragma once

#include "common/device/device.h"

/* Every rate is finite and above 0, even if the device's own figures are missing. */
GxCardRates gx_specified_rates(const GxDevice *device);
