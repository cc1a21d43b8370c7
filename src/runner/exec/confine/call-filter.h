/* The seccomp filter of a confined program. It lets harmless system calls through, and holds up
 * every other until the supervisor has answered it. */
#pragma once

#include <glib.h>

/* Applies the filter to this process, for good. Returns the descriptor on which the calls that it
 * holds up arrive; or a negated errno. */
int gx_call_filter_enter(gboolean uses_gpu);
