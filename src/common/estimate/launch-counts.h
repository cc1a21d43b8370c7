/* What one launch does, as the counter found it in a sample of its blocks. Nothing here depends on
 * the card. An instruction or a request is that of a whole warp. */
#pragma once

#include "common/device/instruction-kind.h"
#include "common/device/warp.h"
#include "common/json/json.h"

/* One unit of L2 does the atomics for this many neighbouring bytes, a sector at a time. */
#define GX_ATOMIC_GROUP_BYTES 512

/* What is counted for each source line. The instruction kinds come first. */
typedef enum {
    GX_COUNT_ACTIVE_LANES = GX_N_INSTRUCTION_KINDS, /* summed over GX_COUNT_STATEMENTS */
    GX_COUNT_STATEMENTS,
    GX_COUNT_REQUESTS,           /* to any kind of memory */
    GX_COUNT_FIXED_INSTRUCTIONS, /* that belong to no line; the model adds them */
    GX_COUNT_SHUFFLES,
    GX_COUNT_BARRIERS,
    GX_COUNT_TEXTURE_READS,
    GX_COUNT_CONSTANT_ADDRESSES,
    GX_COUNT_LOCAL_WAVEFRONTS, /* of arrays that cannot be kept in registers */
    GX_COUNT_LOCAL_STORE_SECTORS,

    GX_COUNT_SHARED_REQUESTS, /* loads and stores */
    GX_COUNT_SHARED_WAVEFRONTS,
    GX_COUNT_SHARED_LEAST_WAVEFRONTS,
    GX_COUNT_SHARED_INTEGER_ATOMICS, /* in wavefronts */
    GX_COUNT_SHARED_FLOAT_ATOMICS,

    GX_COUNT_L1_WAVEFRONTS,     /* of global requests, whose banks conflict as in shared memory */
    GX_COUNT_L1_EXTRA_LINES,    /* that L1 cannot look up during the request's wavefronts */
    GX_COUNT_L1_SPLIT_REQUESTS, /* with more lines than wavefronts */
    GX_COUNT_POLLS,             /* volatile loads in a loop, which may wait for another block */
    GX_COUNT_USED_BYTES,        /* of the sectors that are loaded and stored */
    GX_COUNT_GLOBAL_REQUESTS,   /* loads and stores */
    GX_COUNT_GLOBAL_LANES,      /* summed over those requests */
    GX_COUNT_LANE_BYTES,        /* that those lanes move */
    GX_COUNT_LOAD_SECTORS,
    GX_COUNT_LOAD_LINES,
    GX_COUNT_NEW_LOAD_SECTORS, /* which the block had not used before */
    GX_COUNT_NEW_LOAD_LINES,   /* the lines, in each request, that have such a sector */
    GX_COUNT_STORE_SECTORS,
    GX_COUNT_STORE_LINES,
    GX_COUNT_NEW_STORE_SECTORS,
    GX_COUNT_ATOMIC_SECTORS, /* in turns: lanes with the same address take one each */
    GX_COUNT_ATOMIC_LINES,

    GX_COUNT_WAITING, /* the line's part in the critical path, in typical cycles */
    GX_N_COUNTS,
} GxCount;

/* The steps of a critical path. The instruction kinds come first. */
typedef enum {
    GX_PATH_NEW_LOAD = GX_N_INSTRUCTION_KINDS, /* of a sector that the block had not used before */
    GX_PATH_REPEATED_LOAD,
    GX_PATH_L2_ACCESS, /* an atomic or a volatile load, which L1 cannot serve */
    GX_PATH_SHARED_LOAD,
    GX_PATH_SHUFFLE,
    GX_PATH_BARRIER,
    GX_N_PATH_STEPS,
} GxPathStep;

typedef struct {
    char *file;
    gint64 line;
    double counts[GX_N_COUNTS]; /* the mean for a block */
} GxLineWork;

/* The units in which a block's use of an array is measured. */
typedef enum {
    GX_UNIT_READ_WORDS,
    GX_UNIT_READ_SECTORS,
    GX_UNIT_READ_PAIRS, /* of sectors */
    GX_UNIT_READ_LINES,
    GX_UNIT_WRITTEN_WORDS,
    GX_UNIT_WRITTEN_SECTORS,
    GX_UNIT_WRITTEN_LINES,
    GX_N_FOOTPRINT_UNITS,
} GxFootprintUnit;

typedef struct {
    double extent; /* in bytes: the part of the array that the launch can be using */
    /* The mean bytes of the different units that a block uses; and for each of the grid's axes, the
     * share of them that the block before it uses too. */
    double bytes[GX_N_FOOTPRINT_UNITS];
    double overlap[GX_N_FOOTPRINT_UNITS][3];
    double span;         /* in bytes, from a block's lowest address to its highest */
    double stays_apart;  /* 1 if addresses that run off its end do not return to the same lines */
    double reach;        /* the same for all the blocks together */
    double atomic_turns; /* the mean for a block */
    /* For each axis: by how many bytes all the addresses move from one block to the next. */
    double shift[3];
    double is_regular[3]; /* 0 if they do not move together, and `shift` means nothing; else 1 */
} GxArrayFootprint;

/* A reuse time is how many cache lines a block asks for between two uses of the same data. Bucket
 * `i` of a histogram has the times from 2^(i/2) on. */
#define GX_N_REUSE_BUCKETS 80

typedef struct {
    char *kernel; /* its name in the source */
    GxShape grid, block;
    double idle_blocks;  /* that end at once; they are left out of `grid` */
    gint64 shared_bytes; /* static and dynamic */
    gint64 registers;    /* a guess, for each thread */
    gint64 local_bytes;  /* for each thread: arrays that cannot be kept in registers */
    gint64
        spilled_bytes; /* the same for single values; only NVRTC can say, so the runner sets it */
    GArray *lines;     /* GxLineWork, in the order of the source */
    GArray *arrays;    /* GxArrayFootprint */

    /* The chain of dependent instructions that takes longest: the mean for a block. */
    double path[GX_N_PATH_STEPS];
    double path_sectors; /* the mean in its loads from global memory */
    double longest_path; /* that of the slowest block, divided by the mean */
    double busiest_warp; /* its share of its block's instructions */

    /* For a block: the reuse times of the sectors that it loads, and of the lines that it uses. */
    double sector_reuse[GX_N_REUSE_BUCKETS], line_reuse[GX_N_REUSE_BUCKETS];
    double distinct_lines;

    /* For the whole launch, the atomics' turns at the busiest places: of the sectors in one group
     * of lines, at one address, and at one address of a float. */
    double busiest_group_turns, busiest_address_turns, busiest_float_turns;

    double sampling_error; /* the standard error of a block's mean work, divided by that mean */
} GxLaunchCounts;

GxLaunchCounts *gx_launch_counts_new(void);
void gx_launch_counts_free(GxLaunchCounts *counts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxLaunchCounts, gx_launch_counts_free)

/* Sets `sums` to the sums over all the lines. */
void gx_launch_counts_sum(const GxLaunchCounts *counts, double sums[GX_N_COUNTS]);

/* This form is private to the runner and its workers. */
void gx_launch_counts_write(const GxLaunchCounts *counts, JsonObject *object);

/* Returns new counts, or NULL if the object is damaged. */
GxLaunchCounts *gx_launch_counts_read(JsonObject *object);
