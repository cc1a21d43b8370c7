/* Keeps the tracing hooks of prelude-trace.hpp from being traced themselves. The attribute for
 * that, no_sanitize_coverage, came with g++ 12, and Ubuntu 22.04 and RHEL 9 have g++ 11. */
#pragma once

#include <glib.h>

/* Returns a new copy of the assembly code, without the calls that announce branches in the section
 * of the hooks. */
char *gx_hooks_remove_coverage(const char *assembly);
