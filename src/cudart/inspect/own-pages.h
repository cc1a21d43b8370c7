/* After a fork(), the first write to each page causes a page fault and a copy. That would make the
 * program's host code several times slower than it is with a GPU. */
#pragma once

#include <glib.h>

/* Causes those faults now, for the memory that host code can write, up to a limit. Returns for how
 * many bytes. Call it before gx_large_blocks_end_fork(). */
gsize gx_own_pages_restore(void);
