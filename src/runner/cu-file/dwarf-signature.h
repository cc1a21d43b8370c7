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

/* The names of the probes for the next function, each followed by a number. */
#define GX_KERNEL_PROBE "gx_kernel_type_"
#define GX_VARIABLE_PROBE "gx_variable_type_"

/* The same for a launch whose values exist already, so nothing is refused. A pointer to anything
 * but numbers is opaque, and any other value that holds no number is left out. The file defines a
 * GX_KERNEL_PROBE with `number`, which points to the kernel's type, and a GX_VARIABLE_PROBE for
 * each of `variables`. `names` are the parameters' names, and may be too few. */
void gx_dwarf_signature_read_probes(GxSignature *signature, const char *object, guint number,
                                    const char *const *names, const char *const *variables);
