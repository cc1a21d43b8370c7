/* Takes timing samples until their median is steady, and summarises them. docs/user/measuring.md
 * has the rules. */
#pragma once

#include "common/result/result.h"
#include "worker/clock/host-timer.h"

typedef gboolean (*GxSampleFunc)(gpointer data, GxSample *sample, GError **error);

/* Calls `take_sample` until gx_timing_is_enough(), and sets `timing`. A sample that was spoilt by
 * waiting for a CPU is taken again. If that goes on for too long without a usable sample, this
 * still returns TRUE, and `timing` has no samples and a median of NAN. */
gboolean gx_sample_until_steady(GxSampleFunc take_sample, gpointer data, double budget_ms,
                                GxTiming *timing, GError **error);

/* Sorts `samples`, and returns their median and quartiles, which are interpolated as NumPy's
 * are. */
GxTiming gx_timing_of(double *samples, guint count);

/* The stopping rule. Returns TRUE if the median is steady, or more samples are not worth their
 * time. */
gboolean gx_timing_is_enough(const GxTiming *timing, double elapsed_ms, double budget_ms);
