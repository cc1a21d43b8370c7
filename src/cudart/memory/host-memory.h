/* What is known of the host's ordinary memory. The program's calls of malloc() and its like go
 * through host-memory.c, as do those that hand a buffer to the system. */
#pragma once

#include <glib.h>

/* Returns the size of the block from malloc() or `new[]` that starts at this address, or 0 if that
 * is not known. */
gsize gx_host_block_bytes(const void *start);

/* Returns how many bytes there are from this address to the end of the program's global or static
 * variable that holds it, or 0 if that is not known. It is slow. */
gsize gx_host_variable_bytes(const void *address);

/* Returns whether the process has any memory at this address. */
gboolean gx_host_memory_is_mapped(const void *address);

/* Returns whether an address that is in no allocation is certainly in the host's memory. */
gboolean gx_host_memory_has(const void *address);

/* Call this when host memory is registered, so that free() looks for its registration. */
void gx_host_memory_note_registration(void);
