/* Filling input arrays. The values depend only on the job, so every worker has the same ones. */
#pragma once

#include "core/job.h"
#include "core/point.h"

void gx_input_fill(void *elements, const GxPoint *point, guint array, const GxJob *job,
                   guint64 seed);
