/* The program's large blocks from malloc() and `new`. No kernel may use them, so snapshots do
 * without them. Any thread may call these functions. */
#pragma once

#include <glib.h>

/* Call these for a block of any size: when it has been allocated, and before it is freed. Only a
 * limited number of blocks is kept. */
void gx_large_blocks_add(void *start, gsize bytes);
void gx_large_blocks_remove(const void *start);

/* Between these two calls, a child of fork() does not get the blocks' pages, and no block is
 * freed. */
void gx_large_blocks_begin_fork(void);
void gx_large_blocks_end_fork(void);

/* Returns whether a child does not get this address. Call it between those two calls. */
gboolean gx_large_blocks_is_left_out(const char *address);
