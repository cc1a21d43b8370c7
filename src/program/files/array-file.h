/* Loads and saves arrays as .npy, CSV or image files, chosen by the file's extension. Errors name
 * the file. */
#pragma once

#include "common/job/job.h"

/* Loads the file that an input names, as in "data.csv:2", and adapts it to the operation's array
 * `spec`. If `spec` is NULL, the array keeps the file's form. Returns a new array, or NULL and an
 * error. */
GxArray *gx_array_file_load(const char *source, const GxOperation *operation,
                            const GxArraySpec *spec, GError **error);

/* A file that one of a job's inputs or arguments names. The strings are interned. */
typedef struct {
    const char *field, *name, *source;
    const GxOperation *operation; /* these two as for gx_array_file_load() */
    const GxArraySpec *spec;
} GxInputFile;

/* Returns a new GArray of GxInputFile. A kernel's arguments are included only once the job has its
 * signature. */
GArray *gx_array_file_list_inputs(const GxJob *job);

/* Fails unless an array of this shape can be saved under this name. */
gboolean gx_array_file_check(const char *path, const GxShape *shape, GError **error);
gboolean gx_array_file_save(const GxArray *array, const char *path, GError **error);
