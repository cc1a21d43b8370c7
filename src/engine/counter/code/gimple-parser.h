/* Reads the listing that g++ writes with -fdump-tree-optimized-lineno. */
#pragma once

#include "engine/counter/code/gimple.h"

/* Returns a new GxGimple. A line that is not understood is left out. */
GxGimple *gx_gimple_parse(const char *listing);
