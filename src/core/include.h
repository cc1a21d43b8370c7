/* #include lines, and the names that a job's `code` has for the files that they mean. */
#pragma once

#include "core/token.h"

/* The name between the quotes or brackets; "" for an #include with neither; NULL for any other
 * token. */
char *gx_include_name(const GxToken *token);

/* The two places to look, from the main file's folder: beside the including file, and there. */
GStrv gx_include_places(const char *including, const char *name);
