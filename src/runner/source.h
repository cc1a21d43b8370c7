/* The text that a point's variant is compiled from. */
#pragma once

#include "backend/compiler.h"
#include "core/job.h"
#include "core/point.h"

/* The macros of a point's variant, but for `real` and `real2`. */
GStrv gx_source_defines(const GxPoint *point);

/* For any variant but a user's file. NULL for one that has no source. `job` may be NULL. */
GxSource *gx_source_for_point(const GxPoint *point, const GxJob *job);
