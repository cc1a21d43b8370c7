/* Puts together the source text that a point's variant is compiled from. */
#pragma once

#include "common/job/job.h"
#include "common/job/point.h"
#include "engine/compile/compiler-interface.h"

/* Returns the variant's macros as NAME=VALUE, without `real` and `real2`. The caller frees them. */
GStrv gx_point_source_defines(const GxPoint *point);

/* Returns the source, which the caller frees, or NULL for a variant that has none. A user's .cu
 * file goes through GxUnit instead. `job` may replace a built-in variant's text, and may be
 * NULL. */
GxSource *gx_point_source_new(const GxPoint *point, const GxJob *job);
