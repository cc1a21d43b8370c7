/* Finds data races: two accesses to the same bytes, at least one a store, that no synchronisation
 * puts in order.
 *
 * A logical clock ticks at each barrier, __syncwarp and fence. Shadow memory keeps, for every word,
 * its last store, two of its loads and two of its atomics: the latest, and the one by the most
 * distant thread. */
#pragma once

#include "engine/tracer/lane-access.h"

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

/* The thread has called __threadfence_block(), or a fence that reaches other blocks too. */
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

/* Records an access of `bytes`, which must be aligned to that size, and returns whether it races
 * with an earlier access. If so, that one's block, thread, line and flags are stored in `other`. */
GxRace gx_races_check(GxRaces *races, const GxLaneAccess *access, gsize bytes, GxLaneAccess *other);
