/* Rewrites k<<<grid, block>>>(arguments) as (gx_configure(grid, block), k(arguments)). C++ itself
 * then deduces templates, picks overloads and evaluates each argument once. */
#pragma once

#include "runner/exec/build/source-edits.h"

/* Fails with a GX_ERROR_COMPILE at a launch that is not well formed. */
gboolean gx_rewrite_launches(GxEdits *edits, GError **error);
