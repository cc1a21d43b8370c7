/* Checks the memory that a copy or a set is given, and reports the mistakes. */
#pragma once

#include "cudart/base/call.h"
#include "cudart/memory/allocations.h"

/* The source or the destination. */
typedef struct {
    const char *start;
    gsize bytes;
    gboolean is_destination;
    gboolean is_symbol; /* the call takes a variable here, and not a pointer */
    gsize object_bytes; /* from `start` to the end of its array, if the compiler knew; or 0 */
} GxMemoryRange;

/* These return FALSE if a GPU would refuse the call. They report some mistakes that it would not
 * refuse as well. If a copy goes beyond a block or a variable of the host, the first shortens both
 * ranges, so that the program does not spoil its own memory. */
gboolean gx_ranges_check_copy(const GxCall *call, GxMemoryRange *to, GxMemoryRange *from,
                              enum cudaMemcpyKind kind);
gboolean gx_range_check_set(const GxCall *call, const GxMemoryRange *to);

/* For work in a graph: reports if the range has been freed since it was checked. */
gboolean gx_range_check_still_allocated(const GxMemoryRange *range, GxCallSite site,
                                        const char *function);
