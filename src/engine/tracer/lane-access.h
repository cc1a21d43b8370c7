/* One thread's part of a warp's memory access, as the checks and the profiler see it. */
#pragma once

#include "engine/tracer/memory/memory-map.h"

typedef enum {
    GX_ACCESS_READS = 1,
    GX_ACCESS_WRITES = 2,
    GX_ACCESS_STRONG = 4,   /* atomic, or volatile in global memory: two such never race */
    GX_ACCESS_VOLATILE = 8, /* in shared memory */
    GX_ACCESS_ATOMIC = GX_ACCESS_READS | GX_ACCESS_WRITES | GX_ACCESS_STRONG,
} GxAccessFlags;

/* For a fault that is no access, such as one at a barrier, only `block`, `thread` and `line` are
 * set. */
typedef struct {
    gint64 block;
    guint thread, line; /* the thread's number in its block; an index into the inspection's lines */
    GxAccessFlags flags;
    GxMemoryRegion *region; /* NULL if the address is near no array */
    gsize offset;           /* in bytes from the region's start; with no region, the address */
} GxLaneAccess;

/* `event` must be a load, a store or an atomic. */
static inline GxAccessFlags gx_access_flags_of(GxEvent event, gboolean is_shared)
{
    if (event == GX_EVENT_ATOMIC)
        return GX_ACCESS_ATOMIC;
    GxAccessFlags flags = event >= GX_EVENT_STORE ? GX_ACCESS_WRITES : GX_ACCESS_READS;
    if (event == GX_EVENT_VOLATILE_LOAD || event == GX_EVENT_VOLATILE_STORE)
        flags |= is_shared ? GX_ACCESS_VOLATILE : GX_ACCESS_STRONG;
    return flags;
}
