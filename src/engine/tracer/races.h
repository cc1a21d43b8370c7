/* Finds data races: two accesses to the same bytes, at least one a store, that no synchronisation
 * puts in order.
 *
 * A logical clock ticks at each barrier, __syncwarp and fence. Shadow memory keeps, for every word,
 * its last store, two of its loads and two of its atomics: the latest, and the one by the most
 * distant thread. */
#pragma once

#include "engine/tracer/memory/memory-map.h"

typedef enum {
    GX_ACCESS_READS = 1,
    GX_ACCESS_WRITES = 2,
    GX_ACCESS_STRONG = 4,   /* atomic, or volatile in global memory: two such never race */
    GX_ACCESS_VOLATILE = 8, /* in shared memory */
    GX_ACCESS_ATOMIC = GX_ACCESS_READS | GX_ACCESS_WRITES | GX_ACCESS_STRONG,
} GxAccessFlags;

/* The thread that makes an access, and how. */
typedef struct {
    gint64 block;
    guint thread, line; /* the thread's number in its block; an index into the inspection's lines */
    GxAccessFlags flags;
} GxAccessor;

typedef struct GxRaces GxRaces;

/* When its shadow memory grows beyond `limit` bytes, the detector forgets all earlier accesses. */
GxRaces *gx_races_new(gsize limit);
void gx_races_free(GxRaces *races);

/* Returns whether accesses were forgotten within a launch, so that a race may have been missed. */
gboolean gx_races_has_forgotten(const GxRaces *races);

void gx_races_begin_launch(GxRaces *races);
void gx_races_begin_block(GxRaces *races, gint64 block);

/* All the threads of the block have met at a barrier. */
void gx_races_barrier(GxRaces *races);

/* These lanes have met in a warp operation. `orders` is TRUE for __syncwarp. A shuffle or a vote
 * orders no accesses, but it does pass on what one of its lanes has acquired. */
void gx_races_sync_lanes(GxRaces *races, guint warp, guint32 lanes, gboolean orders);

void gx_races_fence(GxRaces *races, guint thread, gboolean reaches_other_blocks);

/* The thread has read a flag (by an atomic or a volatile load), so every access that was fenced
 * before now counts as earlier than the thread's next. */
void gx_races_acquire(GxRaces *races, guint thread);

typedef enum {
    GX_RACE_NONE,
    /* Lanes of one warp share `volatile` data, which works only if they move in step. */
    GX_RACE_UNLESS_IN_STEP,
    GX_RACE_FOUND,
} GxRace;

/* Records the access, and returns whether it races with an earlier one, which is then stored in
 * `other`. The access must be aligned to its size. */
GxRace gx_races_check(GxRaces *races, const GxMemoryRegion *region, gsize offset, gsize bytes,
                      const GxAccessor *accessor, GxAccessor *other);
