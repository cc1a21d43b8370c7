/* Keeps a traced module's variables apart, so that an overrun of one does not land in the next. */
#pragma once

#include <glib.h>

/* Returns a copy of the assembly code with GX_VARIABLE_MARGIN unused bytes on each side of every
 * variable that is not thread-local. Each must have its own section, as with -fdata-sections. */
char *gx_margins_add(const char *assembly);
