/* A temporary folder for a compiler, with the headers or sources that are compiled into the runner.
 */
#pragma once

#include <glib.h>

/* Returns the path of a new temporary folder, or NULL. It has a copy of the compiled-in folder
 * `resources`, unless that is NULL. */
typedef char GxTempFolder;
GxTempFolder *gx_temp_folder_new(const char *resources, GError **error);

/* Removes the folder with all that is in it, and frees the path. */
void gx_temp_folder_free(GxTempFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxTempFolder, gx_temp_folder_free)

/* Returns a checksum of all the files in a compiled-in folder. The caller frees it. */
char *gx_resource_folder_checksum(const char *resources);
