/* What code takes from the standard headers, which are all left out: NVRTC has none of them, and
 * they would make g++ five times slower. */
#pragma once

#include "core/type.h"

/* Definitions for the names in `used` that are not in `declared`, which may be NULL. Both are sets
 * of texts. `real` is the run's type. */
char *gx_provisions_for(GHashTable *used, GHashTable *declared, GxType real);

/* The same for a text that declares none of them. */
char *gx_provisions_for_text(const char *text, GxType real);

/* Whether std::NAME is the same as ::NAME. */
gboolean gx_provisions_are_global(const char *name);
