/* What code takes from the standard headers, which are all left out: NVRTC has none of them, and
 * they would make g++ five times slower. */
#pragma once

#include "core/type.h"

/* Definitions for the names in `used` that are not in `declared`, which may be NULL. Both are sets
 * of texts. `real` is the run's type. */
char *gx_provisions_for(GHashTable *used, GHashTable *declared, GxType real);

/* The same for a formula, which declares none of them, and may give min and max mixed types. */
char *gx_provisions_for_text(const char *text, GxType real);

/* Stands for `std` before min and max, which unlike CUDA's own are constexpr. */
#define GX_STD_NAMESPACE "gx_std"

/* Whether any code may use this type or constant without declaring it. */
gboolean gx_provisions_are_built_in(const char *name);

/* Whether std::NAME is the same as ::NAME. */
gboolean gx_provisions_are_global(const char *name);
