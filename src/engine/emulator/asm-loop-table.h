/* Where a module's loops lie, read from its assembly code: any jump to an earlier label makes one.
 */
#pragma once

#include <glib.h>

/* The same code, exporting gx_loops: a GxLoop for each such jump, and then one of zeros. */
char *gx_loops_add_table(const char *assembly, gsize length);
