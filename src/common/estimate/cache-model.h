/* Works out how much of a launch's traffic L1 and L2 keep from the next level. A cache is taken to
 * hold whatever was used most recently, so data is found there if less than the cache's size has
 * been used since its last use. */
#pragma once

#include "common/estimate/launch-counts.h"

typedef struct {
    double sms;
    double resident_blocks; /* on one SM */
    double l1_bytes;        /* that shared memory leaves */
    double l2_bytes, l2_dirty_bytes;
    gboolean is_warm; /* an earlier launch has just used the same arrays */
} GxCaches;

/* The traffic of a whole launch, in bytes of each unit. */
typedef struct {
    /* The shares that L1 does not have: of the sectors that a block loads first, and again. */
    double new_miss_share, repeat_miss_share;
    double new_wait_share, repeat_wait_share; /* the same, with those that are still on their way */
    double repeat_dram_share; /* of the sectors that a block loads again, those that L2 lacks too */
    double dram_bytes[GX_N_FOOTPRINT_UNITS];
    double random_share; /* of the lines in DRAM: those with no neighbours that are used soon */
} GxCacheTraffic;

GxCacheTraffic gx_cache_model_traffic(const GxLaunchCounts *counts, const GxCaches *caches);

/* Returns the bytes of all the different units that the launch uses. */
double gx_cache_model_distinct_bytes(const GxLaunchCounts *counts, GxFootprintUnit unit);
