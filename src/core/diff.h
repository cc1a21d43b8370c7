/* What changed between two texts, line by line. */
#pragma once

#include <glib.h>

/* Every line of both, each after "  ", "- " or "+ ". */
char *gx_diff(const char *before, const char *after);
