/* A kernel's signature, from the debugging information that g++ writes for it. */
#pragma once

#include "core/signature.h"

/* A kernel with launch bounds has a local array of this name, one byte longer than its limit. */
#define GX_LAUNCH_BOUNDS "gx_launch_bounds"

/* The object defines the function `name`, and a pointer gx_variable_N to the type of each of
 * `variables`. Their ports are added as GX_PORT_GLOBAL, unless they are constant or hold pointers.
 */
gboolean gx_layout_read(GxSignature *signature, const char *object, const char *name,
                        const char *const *variables, GError **error);
