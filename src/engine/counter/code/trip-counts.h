/* Finds the loops that run a small, fixed number of times, by computing with the integers that
 * follow from literals alone. */
#pragma once

#include "engine/counter/code/control-flow.h"

#define GX_MAX_FIXED_TRIPS 256

/* Sets `trips` for each loop, to 0 unless the number is fixed; and `is_known` for each value that
 * follows from literals and from the counters of such loops. */
void gx_trip_counts_find(const GxGimple *gimple, const GxControlFlow *flow, int *trips,
                         gboolean *is_known);
