/* The values that a job gives an operation's parameters. */
#pragma once

#include "common/job/point.h"

/* Returns a GArray of GxValue, which the caller unrefs, or NULL on error. The values are the job's,
 * or the one that its inputs or its `sizes` imply, or the default. `sizes` may be NULL. */
GArray *gx_plan_parameter_values(const GxOperation *operation, const GxParameter *parameter,
                                 const GxJob *job, const GArray *sizes, GError **error);
