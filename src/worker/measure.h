/* Taking samples until they are good enough, and summing them up. docs/measuring.md has the rules.
 */
#pragma once

#include "core/result.h"

typedef gboolean (*GxSampleFunc)(gpointer data, double *ms, GError **error);

gboolean gx_measure(GxSampleFunc sample, gpointer data, double budget_ms, GxTiming *timing,
                    GError **error);

/* Sorts `samples`. Quartiles are interpolated, as NumPy's are. */
GxTiming gx_timing_of(double *samples, guint count);

gboolean gx_timing_is_enough(const GxTiming *timing, double elapsed_ms, double budget_ms);

/* A monotonic clock. */
double gx_now_ms(void);
