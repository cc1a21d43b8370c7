/* Reads and writes the profile of a card as a file. Errors name the file. */
#pragma once

#include "common/device/device.h"

/* Returns a new emulated device. Its id has the file's name, without the folder. */
GxDevice *gx_profile_file_read(const char *path, GError **error);

/* Fails unless a profile that is saved under this name could be opened again. */
gboolean gx_profile_file_check_name(const char *path, GError **error);

gboolean gx_profile_file_write(const GxDevice *profile, const char *path, GError **error);

/* Returns whether the file says that it is a profile, be it damaged or not. */
gboolean gx_profile_file_is_profile(const char *path);

/* The profiles that the value of --device names. It starts zeroed. */
typedef struct {
    GPtrArray *devices; /* GxDevice; NULL if there are none */
    GPtrArray *paths;   /* of each */
} GxProfileFiles;

/* Reads the file of each "emulator:FILE.json" in the list `*ids`, which may be NULL, and replaces
 * the list by one with those devices' ids. */
gboolean gx_profile_files_read(GxProfileFiles *self, char **ids, GError **error);
void gx_profile_files_clear(GxProfileFiles *self);
