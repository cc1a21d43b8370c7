/* Occupancy: how many of a kernel's blocks an SM holds at once, and which resource limits that. */
#pragma once

#include "common/device/device.h"

#define GX_MAX_REGISTERS 255

typedef enum {
    GX_LIMIT_WARPS,
    GX_LIMIT_BLOCKS,
    GX_LIMIT_REGISTERS,
    GX_LIMIT_SHARED,
    GX_N_LIMITS,
} GxOccupancyLimit;

/* What one block needs. */
typedef struct {
    gint64 threads;
    gint64 registers;    /* for each thread */
    gint64 shared_bytes; /* static and dynamic */
} GxBlockResources;

#define GX_UNLIMITED G_MAXINT

typedef struct {
    gint64 per_block[GX_N_LIMITS];  /* what a block takes, as the hardware rounds it */
    gint64 per_sm[GX_N_LIMITS];     /* what an SM has */
    gint64 max_blocks[GX_N_LIMITS]; /* what each resource alone allows, or GX_UNLIMITED */
    GxOccupancyLimit limit;         /* the first resource that allows the fewest blocks */
    gint64 blocks;                  /* on each SM; 0 if the kernel cannot be launched */
    double share;                   /* the active share of an SM's warps, from 0 to 1 */
} GxOccupancy;

GxOccupancy gx_occupancy(const GxDevice *device, GxBlockResources needs);

/* Returns the limit's name in JSON. */
const char *gx_occupancy_limit_name(GxOccupancyLimit limit);

/* A wave is as many blocks as the whole card runs at once. */
typedef struct {
    double size;  /* the blocks in a wave */
    double count; /* the waves that the grid makes, with a fraction */
    double tail;  /* the blocks in the last wave if that is not full, or else 0 */
} GxWaves;

/* `blocks` is the size of the grid. If no block fits an SM, the count and the tail are NAN. */
GxWaves gx_occupancy_waves(const GxOccupancy *occupancy, const GxDevice *device, double blocks);
