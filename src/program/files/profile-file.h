/* Reads and writes the profile of a card as a file. Errors name the file. */
#pragma once

#include "common/device/device.h"

/* Returns a new emulated device. Its id has the file's name, without the folder. */
GxDevice *gx_profile_file_read(const char *path, GError **error);

/* Fails unless a profile that is saved under this name could be opened again. */
gboolean gx_profile_file_check_name(const char *path, GError **error);

gboolean gx_profile_file_write(const GxDevice *profile, const char *path, GError **error);
