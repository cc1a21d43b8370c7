/* Finds the files that are compiled into the programs or installed beside them. No path is fixed at
 * build time, so an installation can be moved. */
#pragma once

#include <glib.h>

#define GX_RESOURCE_PREFIX "/org/gpuexplorer/GpuExplorer/"

/* Returns the text of a compiled-in file, or NULL. The caller frees it. */
char *gx_resource_text(const char *path);

/* Returns the sorted names in a compiled-in folder; never NULL. The caller frees them. */
GStrv gx_resource_list(const char *folder);

/* Returns the path of the running program, or NULL. The caller frees it. */
char *gx_path_of_program(void);

/* Returns `relative` resolved against the running program's folder. The caller frees it. */
char *gx_path_beside_program(const char *relative);
