/* Finds what lies behind an estimate's largest term, and so which change would help. It reads only
 * the estimate and the card, and never a name. */
#pragma once

#include "common/estimate/estimate.h"

/* An estimate to explain, with what else is known about its point. It owns nothing. */
typedef struct {
    const char *name;           /* the variant's, for sentences */
    const GxEstimate *estimate; /* or NULL */
    const GxDevice *device;
    GxMemory memory;
    double measured_ms;   /* the time on a real card, or NAN */
    gboolean is_recorded; /* that time comes from a recording */
} GxWhy;

typedef enum {
    GX_CAUSE_LIBRARY, /* nothing was counted */
    GX_CAUSE_LITTLE_WORK,
    GX_CAUSE_MANY_LAUNCHES,
    GX_CAUSE_BUS,
    GX_CAUSE_TWO_LIMITS,

    /* The launch's shape. */
    GX_CAUSE_SMALL_BLOCKS,
    GX_CAUSE_SHORT_BLOCKS,
    GX_CAUSE_PARTIAL_WARPS,
    GX_CAUSE_IDLE_BLOCKS,
    GX_CAUSE_FEW_BLOCKS,
    GX_CAUSE_FEW_THREADS,
    GX_CAUSE_LOW_OCCUPANCY,

    /* Global memory. */
    GX_CAUSE_UNCOALESCED,
    GX_CAUSE_REFETCHING, /* the same bytes come from DRAM or L2 several times */
    GX_CAUSE_MANY_PASSES,
    GX_CAUSE_DRAM_NOT_BUSY,
    GX_CAUSE_BANDWIDTH, /* DRAM or L2 moves only what is needed */

    /* L1 and shared memory. */
    GX_CAUSE_BANK_CONFLICTS,
    GX_CAUSE_RELOADING,
    GX_CAUSE_NARROW_ACCESSES,
    GX_CAUSE_L1_ACCESSES,
    GX_CAUSE_SHARED_ACCESSES,
    GX_CAUSE_SHUFFLES,
    GX_CAUSE_TEXTURES,

    /* Arithmetic. */
    GX_CAUSE_DIVERGENCE,
    GX_CAUSE_INTEGERS,
    GX_CAUSE_F32,
    GX_CAUSE_F64,
    GX_CAUSE_DIVISIONS,
    GX_CAUSE_FUNCTIONS,

    /* Atomics. */
    GX_CAUSE_ONE_ADDRESS,
    GX_CAUSE_ONE_ADDRESS_BY_BLOCKS, /* each block has combined its values already */
    GX_CAUSE_GLOBAL_ATOMICS,
    GX_CAUSE_GLOBAL_ATOMICS_BY_BLOCKS, /* each block has combined its values already */
    GX_CAUSE_SHARED_ATOMICS,

    /* Latency that more warps cannot hide. */
    GX_CAUSE_MEMORY_WAITS,
    GX_CAUSE_BARRIERS,
    GX_CAUSE_DEPENDENCES,
    GX_N_CAUSES,
} GxCause;

/* A waste, such as bank conflicts, is the cause only if removing it would shorten the time. `why`
 * must have an estimate. */
GxCause gx_cause_find(const GxWhy *why);

/* Returns the second largest of the terms that overlap, which are all but the launch and the
 * bus. */
GxTerm gx_cause_second_limit(const GxEstimate *estimate);

/* Returns how many times over one launch moves its data through DRAM, L2 or L1; or NAN. */
double gx_cause_repeats(const GxEstimate *estimate, GxTerm term);

/* Returns the share of the kernels' time, without launching, for which the term's unit is busy.
 * That time is the measured one, if there is one. */
double gx_cause_busy_share(const GxWhy *why, GxTerm term);
