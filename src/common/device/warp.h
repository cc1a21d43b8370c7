/* The sizes that every card has, and a loop over a warp's lanes. */
#pragma once

#define GX_WARP 32

/* Global memory moves in sectors. A cache keeps four of them in a line. */
#define GX_SECTOR_BYTES 32
#define GX_LINE_BYTES 128

/* The most bytes that a lane can load or store with one instruction. */
#define GX_WIDEST_ACCESS 16

/* The most threads that a block can have, on any card. */
#define GX_MAX_THREADS (GX_WARP * GX_WARP)

/* Loops over the lanes whose bits are set in `mask`, from the lowest. */
#define GX_FOR_EACH_LANE(lane, mask)                                                               \
    for (unsigned lane##_rest = (mask), (lane) = 0;                                                \
         lane##_rest && ((lane) = __builtin_ctz(lane##_rest), 1); lane##_rest &= lane##_rest - 1)
