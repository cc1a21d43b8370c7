/* A user's .cu file and its local headers, into a job. */
#pragma once

#include "core/encoding.h"
#include "core/job.h"

#define GX_CUDA_FILE_MAX_BYTES ((gsize)2 << 20)

/* A file with this ending holds a formula's body. */
#define GX_FORMULA_EXTENSION ".formula"

gboolean gx_cuda_file_is_one(const char *path);

/* `encoding` may be NULL. */
char *gx_cuda_file_read(const char *path, GxEncoding *encoding, GError **error);

/* Makes `text` the job's file, under the last part of `path`, with the headers that it includes
 * from the folder there and from the job's `include_folders`. A `path` with no folder in it has
 * only the latter.
 *
 * If the job's operation is a built-in one, a header from any other place is noted in `refused`
 * instead, as is a .cu file with a kernel in the file's own folder. */
void gx_cuda_file_attach(GxJob *job, const char *path, const char *text);

/* These set and return the file that the job's code `name` was read from. The second returns a new
 * string, or NULL if there is no such file. */
void gx_cuda_file_note_path(GxJob *job, const char *name, const char *path);
char *gx_cuda_file_path_of(const GxJob *job, const char *name);

/* Whether the file is in `folder` or below it, once all links have been followed. */
gboolean gx_cuda_file_lies_in(const char *path, const char *folder);
