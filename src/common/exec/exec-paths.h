/* The paths that an exec job names, on the client's computer. Each function that returns a list
 * returns a new one, of absolute paths. */
#pragma once

#include "common/exec/exec-job.h"

/* What may travel to another machine, and what may come back. */
#define GX_EXEC_MAX_FILE_BYTES ((gint64)128 << 20)
#define GX_EXEC_MAX_FILES 1000

/* Returns the source files and their headers. */
GStrv gx_exec_paths_sources(const GxExecJob *job);

/* Returns the folders of the source files, and with `with_includes` those that -I names. */
GStrv gx_exec_paths_folders(const GxExecJob *job, gboolean with_includes);

/* Returns the regular files that `arguments` name, as FILE or as OPTION=FILE. A relative name
 * starts from `folder`. Both may be NULL. */
GStrv gx_exec_paths_in_arguments(const char *const *arguments, const char *folder);
