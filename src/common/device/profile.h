/* A profile describes a real card, for the emulator to take its limits and its rates. The built-in
 * ones are the files in data/profiles. docs/user/formats.md describes the format. */
#pragma once

#include "common/device/device.h"

/* Returns an emulated GxDevice for each built-in profile, the default one first. They last as long
 * as the process. */
const GPtrArray *gx_profiles_built_in(void);

/* Returns whether the profile is of the same model of card as the device. */
gboolean gx_profile_describes(const GxDevice *profile, const GxDevice *device);
