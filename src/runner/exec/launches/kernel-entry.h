/* Names a program's kernels as the entries of a module: C++ expressions that each mean one
 * function. */
#pragma once

#include "runner/cu-file/translation-unit.h"

/* Returns the entry for the kernel `name` with this __PRETTY_FUNCTION__, such as ns::scale<float>.
 * The caller frees it. Returns NULL if the outline has no such kernel, or if a template's argument
 * has no name outside its function. */
char *gx_kernel_entry_new(const GxOutline *outline, const char *name, const char *pretty_function,
                          GError **error);

/* Returns the entries of the kernels that the source seems to launch, as far as its text shows
 * them. The caller frees the list. */
GStrv gx_kernel_entries_guess(const GxUnit *unit);

/* Returns whether two entries are written alike, spaces aside. */
gboolean gx_kernel_entry_equal(gconstpointer a, gconstpointer b);
