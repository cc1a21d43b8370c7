/* Finds accesses to the same bytes that nothing puts in order.
 *
 * A clock ticks at each barrier, __syncwarp and fence. Every word remembers its last write, and two
 * of its reads and of its atomics: the last, and the one from the most distant thread. */
#pragma once

#include "inspect/regions.h"

typedef enum {
    GX_ACT_READS = 1,
    GX_ACT_WRITES = 2,
    GX_ACT_STRONG = 4,   /* atomic, or volatile in global memory: two such never race */
    GX_ACT_VOLATILE = 8, /* in shared memory */
    GX_ACT_ATOMIC = GX_ACT_READS | GX_ACT_WRITES | GX_ACT_STRONG,
} GxAct;

typedef struct {
    gint64 block;
    guint thread, line;
    GxAct act;
} GxActor;

typedef struct GxRaces GxRaces;

/* Beyond `limit` bytes of memory, it forgets the blocks that have ended. */
GxRaces *gx_races_new(gsize limit);
void gx_races_free(GxRaces *races);
gboolean gx_races_has_forgotten(const GxRaces *races);

void gx_races_begin_launch(GxRaces *races);
void gx_races_begin_block(GxRaces *races, gint64 block);

void gx_races_barrier(GxRaces *races);

/* A shuffle or a vote orders no access, but its lanes may hand on what one of them has learnt. */
void gx_races_meet(GxRaces *races, guint warp, guint32 lanes, gboolean orders);

void gx_races_fence(GxRaces *races, guint thread, gboolean reaches_other_blocks);

/* The thread has looked at a flag, and may now rely on what was fenced before. */
void gx_races_acquire(GxRaces *races, guint thread);

typedef enum {
    GX_RACE_NONE,
    /* Lanes of one warp share `volatile` data, which works only if they move in step. */
    GX_RACE_UNLESS_IN_STEP,
    GX_RACE_FOUND,
} GxRace;

/* Notes the access, and returns whether it races with an earlier one, `other`. */
GxRace gx_races_check(GxRaces *races, const GxRegion *region, gsize offset, gsize bytes,
                      const GxActor *actor, GxActor *other);
