/* Answers a confined program's system calls on files.
 *
 * Landlock cannot allow writing in a folder but for some of its files. So it allows the program no
 * writing at all, and the supervisor makes each change for it, after checking the path. The
 * supervisor makes one change at a time, so the program cannot alter a path after its check. */
#pragma once

#include "runner/exec/confine/trapped-call.h"

/* Returns FALSE, without an answer, if the call is not one of those. */
gboolean gx_file_calls_answer(const GxTrappedCall *call);
