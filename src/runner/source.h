/* Puts together the source text that a point's variant is compiled from. */
#pragma once

#include "backend/compiler.h"
#include "core/job.h"
#include "core/point.h"

/* Returns the variant's macros as NAME=VALUE, without `real` and `real2`. The caller frees them. */
GStrv gx_source_defines(const GxPoint *point);

/* Returns the source, which the caller frees, or NULL for a variant that has none. A user's .cu
 * file goes through GxUnit instead. `job` may replace a built-in variant's text, and may be
 * NULL. */
GxSource *gx_source_for_point(const GxPoint *point, const GxJob *job);
