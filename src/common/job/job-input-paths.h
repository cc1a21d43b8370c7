/* Finds the paths of the input files that a job names. */
#pragma once

#include "common/job/job.h"

/* Returns the path in the entry `name` of the job's `inputs` or `args`, without the column that may
 * follow it; or NULL if that entry is no file. The caller frees it. */
char *gx_job_input_path(const GxJob *job, GHashTable *table, const char *name);

/* Appends the path of each of the job's input files to `paths`, which takes ownership of the
 * strings. */
void gx_job_add_input_paths(const GxJob *job, GPtrArray *paths);
