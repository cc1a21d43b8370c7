/* Finds the cache line of global memory that gets the most atomics in a whole launch, from the
 * lines that the sampled blocks have in common. */
#pragma once

#include "common/estimate/launch-counts.h"

typedef struct GxAtomicContention GxAtomicContention;

GxAtomicContention *gx_atomic_contention_new(void);
void gx_atomic_contention_free(GxAtomicContention *contention);

/* Adds `weight` requests to a line, in each of which the busiest address needs so many turns. */
void gx_atomic_contention_add(GxAtomicContention *contention, gint64 line, double turns,
                              double weight);
void gx_atomic_contention_end_block(GxAtomicContention *contention);

gboolean gx_atomic_contention_is_empty(const GxAtomicContention *contention);

/* Sets the members of `counts` that are about the busiest line. Its grid must be set. */
void gx_atomic_contention_report(const GxAtomicContention *contention, GxLaunchCounts *counts);
