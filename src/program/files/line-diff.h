/* What changed between two texts, line by line. */
#pragma once

#include <glib.h>

/* Returns every line of both texts, each prefixed by two spaces, "- " or "+ ". The caller frees the
 * result. */
char *gx_line_diff(const char *before, const char *after);
