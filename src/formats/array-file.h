/* Users' arrays in files of any kind, which the name's extension tells. Errors name the file. */
#pragma once

#include "core/job.h"

/* Reads what an input's text names, and gives it the form that the operation's array has. `spec`
 * may be NULL, to keep the file's own. */
GxArray *gx_array_file_load(const char *source, const GxOperation *operation,
                            const GxArraySpec *spec, GError **error);

/* The file that an input's text names, without the column that it may choose. */
char *gx_array_file_path(const char *source);

/* A file that one of a job's inputs or arguments names. The texts are interned. */
typedef struct {
    const char *field, *name, *source;
    const GxOperation *operation; /* these two as for gx_array_file_load() */
    const GxArraySpec *spec;
} GxFileWish;

/* A GArray of GxFileWish. The arguments count once the job has its signature. */
GArray *gx_array_file_wishes(const GxJob *job);

/* Reads them into the job's `arrays`. */
gboolean gx_array_file_load_inputs(GxJob *job, GError **error);

/* Whether an array of this shape can be saved under this name. */
gboolean gx_array_file_check(const char *path, const GxShape *shape, GError **error);
gboolean gx_array_file_save(const GxArray *array, const char *path, GError **error);
