/* How many of a kernel's blocks an SM holds at once, and what keeps it from holding more. */
#pragma once

#include "core/device.h"

#define GX_MAX_REGISTERS 255

typedef enum {
    GX_LIMIT_WARPS,
    GX_LIMIT_BLOCKS,
    GX_LIMIT_REGISTERS,
    GX_LIMIT_SHARED,
    GX_N_LIMITS,
} GxLimit;

/* Of one block. */
typedef struct {
    gint64 threads;
    gint64 registers;    /* a thread */
    gint64 shared_bytes; /* static and dynamic */
} GxNeeds;

#define GX_UNLIMITED G_MAXINT

typedef struct {
    gint64 taken[GX_N_LIMITS];   /* by a block, as the hardware rounds it */
    gint64 offered[GX_N_LIMITS]; /* by an SM */
    gint64 allowed[GX_N_LIMITS]; /* blocks, by each resource alone; or GX_UNLIMITED */
    GxLimit limit;               /* the first that allows the fewest */
    gint64 blocks;               /* 0 if the kernel cannot be launched */
    double share;                /* of the SM's warps */
} GxOccupancy;

GxOccupancy gx_occupancy(const GxDevice *device, GxNeeds needs);

/* As JSON has it. */
const char *gx_limit_name(GxLimit limit);

typedef struct {
    double size;  /* the blocks that the whole card holds at once */
    double count; /* of waves that the grid makes */
    double tail;  /* blocks in the last wave, if that is not full; else 0 */
} GxWaves;

GxWaves gx_occupancy_waves(const GxOccupancy *occupancy, const GxDevice *device, double blocks);
