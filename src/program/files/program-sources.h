/* Reads a whole program's source files, and the headers that they include, into an exec job. */
#pragma once

#include "common/exec/exec-job.h"

/* Adds one source file. With a NULL `text` it is read from `path`; otherwise `path` is as for
 * gx_cuda_file_attach(). `folders` are the absolute paths of those that -I names, and `defines` are
 * as for -D. Both may be NULL. Refuses a name that is not a source file's. */
gboolean gx_program_sources_add(GxExecJob *job, const char *path, const char *text,
                                const char *const *folders, const char *const *defines,
                                GError **error);
