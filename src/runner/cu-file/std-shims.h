/* Supplies the types, constants and functions that kernels take from the standard headers. The
 * headers themselves are left out: NVRTC has none of them, and they would make g++ five times
 * slower. */
#pragma once

#include "common/util/element-type.h"

/* Returns C++ definitions for the names in `used` that are not in `declared`. Both are sets of
 * strings, and `declared` is NULL for a formula. `real` is the run's type. The caller frees the
 * result. */
char *gx_shims_for(GHashTable *used, GHashTable *declared, GxType real);

/* As gx_shims_for(), for the text of a formula, which may also call min and max with mixed
 * types. */
char *gx_shims_for_formula(const char *text, GxType real);

/* Replaces `std` before min and max, which unlike CUDA's are constexpr. */
#define GX_STD_NAMESPACE "gx_std"

/* Returns whether code may use this type or constant without declaring it. */
gboolean gx_shims_is_built_in(const char *name);

/* Returns whether std::NAME is the same as ::NAME. */
gboolean gx_shims_is_global(const char *name);
