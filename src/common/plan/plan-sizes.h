/* The sizes that a job sweeps over. */
#pragma once

#include "common/job/job.h"

/* Returns the operation's default sweep, for the number of dimensions that the job asks for. */
const char *gx_plan_default_sizes(const GxOperation *operation, const GxJob *job);

/* Returns a GArray of GxShape, which the caller unrefs, or NULL on error. The sizes are the job's,
 * or that of its input files, or the default ones. A size that was given as one number keeps rank 1
 * here, because the number of axes that it fills can depend on a parameter. */
GArray *gx_plan_sizes(const GxOperation *operation, const GxJob *job, GError **error);
