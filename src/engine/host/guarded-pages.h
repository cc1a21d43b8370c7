/* Host memory from mmap(), fenced at both ends by pages that fault. */
#pragma once

#include <glib.h>

/* Fails if so much memory is not free. Linux would grant more than it has, and later kill a process
 * for it. */
gboolean gx_pages_check_available(gsize bytes, GError **error);

/* Returns zeroed memory, or NULL on failure. */
void *gx_pages_allocate(gsize bytes, GError **error);
void gx_pages_release(void *memory, gsize bytes);

/* Writes `word` `count` times, on all cores. */
void gx_pages_fill(void *memory, guint32 word, gsize count);

/* A faulting address below this is reported as an element of a null pointer. */
#define GX_NULL_BYTES ((guintptr)1 << 24)
