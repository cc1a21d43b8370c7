/* Finds the places in global memory that get the most atomics in a whole launch, from those that
 * the sampled blocks have in common. */
#pragma once

#include "common/estimate/launch-counts.h"

typedef struct GxAtomicContention GxAtomicContention;

GxAtomicContention *gx_atomic_contention_new(void);
void gx_atomic_contention_free(GxAtomicContention *contention);

/* These two add the turns of atomics: at all the sectors of a line, and at one address. */
void gx_atomic_contention_add_line(GxAtomicContention *contention, gint64 line, double turns);
void gx_atomic_contention_add_address(GxAtomicContention *contention, gint64 location,
                                      gboolean is_float, double turns);
void gx_atomic_contention_end_block(GxAtomicContention *contention);

gboolean gx_atomic_contention_is_empty(const GxAtomicContention *contention);

/* Sets the members of `counts` that are about the busiest places. Its grid must be set. */
void gx_atomic_contention_report(const GxAtomicContention *contention, GxLaunchCounts *counts);
