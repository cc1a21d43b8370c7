/* Taking samples until they are good enough, and summing them up. docs/measuring.md has the rules.
 */
#pragma once

#include "core/result.h"
#include "worker/interval.h"

typedef gboolean (*GxSampleFunc)(gpointer data, GxSample *sample, GError **error);

/* Takes a sample again if waiting for a CPU has spoilt it. If that goes on for too long without a
 * usable one, it still returns TRUE, and `timing` has no samples and a median of NAN. */
gboolean gx_measure(GxSampleFunc take_sample, gpointer data, double budget_ms, GxTiming *timing,
                    GError **error);

/* Sorts `samples`. Quartiles are interpolated, as NumPy's are. */
GxTiming gx_timing_of(double *samples, guint count);

gboolean gx_timing_is_enough(const GxTiming *timing, double elapsed_ms, double budget_ms);
