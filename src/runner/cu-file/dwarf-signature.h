/* Reads a kernel's parameters from the DWARF debugging information that g++ writes for it. */
#pragma once

#include "common/cxx/kernel-signature.h"

/* A kernel with launch bounds has a local array of this name, one byte longer than its limit. */
#define GX_LAUNCH_BOUNDS "gx_launch_bounds"

/* Adds to `signature` the parameters of the function `name` in the object file at the path
 * `object`. That file also defines a pointer gx_variable_N to the type of each of `variables`.
 * These are added as GX_PARAM_GLOBAL, unless they are const or hold pointers. */
gboolean gx_dwarf_signature_read(GxSignature *signature, const char *object, const char *name,
                                 const char *const *variables, GError **error);
