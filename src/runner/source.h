/* The text that a point's variant is compiled from. */
#pragma once

#include "backend/compiler.h"
#include "core/job.h"
#include "core/point.h"

/* NULL for a variant that has no source. `job` may be NULL. */
GxSource *gx_source_for_point(const GxPoint *point, const GxJob *job);
