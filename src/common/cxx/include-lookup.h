/* Reads #include lines, and finds the paths under which a job's `code` has the included files. */
#pragma once

#include "common/cxx/token.h"

/* Returns the name between the quotes or brackets, "" for an #include with neither, and NULL for
 * any other token. The caller frees it. */
char *gx_include_name(const GxToken *token);

/* Returns the two paths to try, both relative to the main file's folder: beside the file
 * `including`, then beside the main file. The caller frees them. */
GStrv gx_include_paths(const char *including, const char *name);
