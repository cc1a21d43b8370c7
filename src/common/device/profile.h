/* A profile describes a real card, for the emulator to take its limits and its rates. The built-in
 * ones are the files in data/profiles. docs/user/formats.md describes the format. */
#pragma once

#include "common/device/device.h"

/* Returns an emulated GxDevice for each built-in profile, the default one first. They last as long
 * as the process. */
const GPtrArray *gx_profiles_built_in(void);

/* The end of a profile file's name, which tells it from a built-in profile's. */
#define GX_PROFILE_EXTENSION ".json"
#define GX_MAX_PROFILE_BYTES ((gsize)1 << 20)

/* Returns the file that an id such as "emulator:FILE.json" names, as a part of `id`; or NULL. */
const char *gx_profile_file_of(const char *id);

/* Returns a new profile document of the device, with its own rates if it has any. It has nothing
 * that identifies the one card, or its computer. */
JsonObject *gx_profile_to_json(const GxDevice *device);

/* Returns a new emulated device whose id is "emulator:" and `name`; or NULL, with an error that
 * says what is wrong with the document. */
GxDevice *gx_profile_from_json(JsonObject *document, const char *name, GError **error);
GxDevice *gx_profile_parse(const char *text, const char *name, GError **error);

/* Returns whether the profile is of the same model of card as the device. */
gboolean gx_profile_describes(const GxDevice *profile, const GxDevice *device);
