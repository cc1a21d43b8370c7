/* A copy of all the memory that a launch can read or write: every allocation, and the program's
 * variables. States share the copies of equal contents. */
#pragma once

#include "cudart/memory/allocations.h"

typedef struct {
    char *start;
    gboolean is_device_memory; /* only kernels, copies and libraries can change it */
    GBytes *contents;          /* equal contents are the same GBytes */
} GxMemoryPiece;

/* Returns how many bytes a state would have; or G_MAXSIZE if none can be taken. `code` is any
 * function of the program. */
gsize gx_memory_state_bytes(const void *code);

/* Returns the present state: a GArray of GxMemoryPiece, which the caller unrefs. The allocations in
 * `first` come first, in that order. Returns NULL if there is no room for more copies. */
GArray *gx_memory_state_take(const void *code, GPtrArray *first);
