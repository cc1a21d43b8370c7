/* Prepares g++'s assembly code for the counter. Each call that the instrumentation has added then
 * goes to the counter, with its number in the GIMPLE listing. The module also gets that listing,
 * and the variables that GxCountedModule describes. */
#pragma once

#include <glib.h>

/* Returns whether a function with this name is one of the instrumentation's. */
gboolean gx_counted_assembly_is_hook(const char *name);

/* `assembly` must have been compiled with -dp, and `source_traits` has GxSourceTrait flags. Returns
 * new text, or NULL with an error if the code and the listing do not have the same calls. */
char *gx_counted_assembly_rewrite(const char *assembly, const char *listing, unsigned source_traits,
                                  GError **error);
