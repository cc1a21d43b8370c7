/* Reads a user's .cu file and the local headers that it includes into a job. */
#pragma once

#include "common/job/job.h"
#include "program/files/text-encoding.h"

#define GX_CUDA_FILE_MAX_BYTES ((gsize)2 << 20)

/* A file with this ending holds a formula's body. */
#define GX_FORMULA_EXTENSION ".formula"

/* Returns whether the name ends in .cu or .cuh. */
gboolean gx_is_cuda_file(const char *path);

/* Returns the file's text in UTF-8, or NULL and an error. The caller frees it. `encoding` may be
 * NULL. */
char *gx_cuda_file_read(const char *path, GxEncoding *encoding, GError **error);

/* Makes `text` the job's file, under the base name of `path`, and reads the headers that it
 * includes from that file's folder and from the job's `include_folders`. If `path` has no folder,
 * only the latter are searched.
 *
 * If the job's operation is a built-in one, a header from anywhere else is not used, and is listed
 * in the job's `refused`. So is a .cu file with a kernel in the file's own folder. */
void gx_cuda_file_attach(GxJob *job, const char *path, const char *text);

/* These set and return the path that the job's source file `name` was read from. The second returns
 * a new string, or NULL if it has no path. */
void gx_cuda_file_set_path(GxJob *job, const char *name, const char *path);
char *gx_cuda_file_get_path(const GxJob *job, const char *name);

/* Returns whether the file is in `folder` or below it, once all links have been followed. */
gboolean gx_cuda_file_is_inside(const char *path, const char *folder);
