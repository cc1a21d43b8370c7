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
 * from the folder there. A `path` with no folder in it has none. */
void gx_cuda_file_attach(GxJob *job, const char *path, const char *text);
