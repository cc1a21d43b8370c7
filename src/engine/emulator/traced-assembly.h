/* Rewrites the assembly code of a traced module, to do three things that g++ has no option for:
 *
 * - It exports gx_loops: a GxLoop for each jump to an earlier label, and then one of zeros.
 * - It puts GX_VARIABLE_MARGIN unused bytes on each side of every variable that is not
 *   thread-local, so that an overrun of one does not land in the next. Each variable must have its
 *   own section, as with -fdata-sections.
 * - It removes the calls for branch coverage from the tracing hooks themselves. The attribute for
 *   that, no_sanitize_coverage, came with g++ 12, and Ubuntu 22.04 and RHEL 9 have g++ 11. */
#pragma once

#include <glib.h>

/* Returns the new code, which the caller frees. */
char *gx_traced_assembly_rewrite(const char *assembly, gsize length);

gboolean gx_assembly_is_instruction(const char *line);

/* Returns the number of the label that the line jumps to, or 0. */
guint gx_assembly_jump_target(const char *line);
