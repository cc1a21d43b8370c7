/* Keeps the last calibration of each of this machine's GPUs, as a profile in the user's data
 * folder. A card is known by its UUID, so machines that share a home folder do not mix theirs. */
#pragma once

#include "common/device/device.h"

/* Gives an uncalibrated GPU its saved rates and their source. It does nothing if none are saved, if
 * the file is damaged, or if the card's specifications have changed since. */
void gx_saved_calibration_load(GxDevice *gpu);

/* `profile` is the document that gx_profile_to_json() made of the calibrated GPU. */
gboolean gx_saved_calibration_save(const GxDevice *gpu, JsonObject *profile, GError **error);
