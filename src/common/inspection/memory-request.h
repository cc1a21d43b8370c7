/* A memory request is one load, store or atomic of one warp. This file computes what a request
 * costs. docs/user/inspect.md has the rules, and docs/user/counters.md compares them with a GPU's
 * counters. */
#pragma once

#include "common/device/warp.h"

#include <glib.h>

#define GX_BANKS 32
#define GX_BANK_BYTES 4

typedef enum {
    GX_GLOBAL_LOAD,
    GX_GLOBAL_STORE,
    GX_GLOBAL_ATOMIC,
    GX_SHARED_LOAD,
    GX_SHARED_STORE,
    GX_SHARED_ATOMIC,
    GX_N_ACCESS_KINDS,
} GxAccessKind;

static inline gboolean gx_access_kind_is_shared(gint64 kind)
{
    return kind >= GX_SHARED_LOAD;
}

/* It is sent as raw bytes, so every member has 64 bits. */
typedef struct {
    gint64 line, array; /* indices in the inspection's lists */
    gint64 kind;        /* GxAccessKind */
    gint64 bytes;       /* that each lane moves: 1, 2, 4, 8 or 16 */
    gint64 block, warp;
    gint64 barriers;         /* how many the block had passed */
    gint64 lanes;            /* a bit for each lane that takes part */
    gint64 offsets[GX_WARP]; /* in bytes, from the array's start */
} GxMemoryRequest;

/* Sums over one or more requests. */
typedef struct {
    gint64 requests;
    gint64 cost;  /* sectors of global memory, or wavefronts of shared memory */
    gint64 least; /* the least that the same bytes could cost */
    gint64 bytes; /* the distinct bytes of each request */
    gint64 lanes;
} GxAccessStats;

void gx_access_stats_add(GxAccessStats *total, const GxAccessStats *part);

/* Returns the statistics of this one request. For shared memory, `wavefronts` receives for each
 * lane the number of the wavefront that serves it. It has GX_WARP elements, or is NULL. */
GxAccessStats gx_memory_request_count(const GxMemoryRequest *request, int *wavefronts);

/* Returns the distance in bytes between at least two thirds of the pairs of neighbouring active
 * lanes, or 0 if there is no such distance. */
gint64 gx_memory_request_stride(const GxMemoryRequest *request);
