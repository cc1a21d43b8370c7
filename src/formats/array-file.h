/* Users' arrays in files of any kind, which the name's extension tells. Errors name the file. */
#pragma once

#include "core/job.h"

/* Reads what an input's text names, and gives it the form that the operation's array has. `spec`
 * may be NULL, to keep the file's own. */
GxArray *gx_array_file_load(const char *source, const GxOperation *operation,
                            const GxArraySpec *spec, GError **error);

/* The file that an input's text names, without the column that it may choose. */
char *gx_array_file_path(const char *source);

/* Reads the files that the job's `inputs` name into its `arrays`. */
gboolean gx_array_file_load_inputs(GxJob *job, GError **error);

/* Whether an array of this shape can be saved under this name. */
gboolean gx_array_file_check(const char *path, const GxShape *shape, GError **error);
gboolean gx_array_file_save(const GxArray *array, const char *path, GError **error);
