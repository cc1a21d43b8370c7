/* Checks, before anything runs, that no output file would overwrite an input or another output.
 *
 * Files are compared by identity and not by path, so symbolic and hard links are noticed, as are
 * files that do not exist yet. Pipes, terminals and /dev/null may be used more than once. */
#pragma once

#include "program/experiment/experiment.h"

typedef struct GxOverwriteCheck GxOverwriteCheck;

GxOverwriteCheck *gx_overwrite_check_new(void);
void gx_overwrite_check_free(GxOverwriteCheck *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxOverwriteCheck, gx_overwrite_check_free)

/* Returns whether two paths lead to the same file. `other` may be NULL. */
gboolean gx_file_is_same(const char *path, const char *other);

/* These add files that will be read: one path; a job's code, headers and input files; an
 * experiment's job, and the input files of its runs. Each accepts NULL. */
void gx_overwrite_check_input(GxOverwriteCheck *self, const char *path);
void gx_overwrite_check_job(GxOverwriteCheck *self, const GxJob *job);
void gx_overwrite_check_experiment(GxOverwriteCheck *self, const GxExperiment *experiment);

/* Adds a file that will be written, and fails if it is among those added so far. Add all inputs
 * first. `writer` is the option that names the file, or NULL in the window. `path` may be NULL. */
gboolean gx_overwrite_check_output(GxOverwriteCheck *self, const char *path, const char *writer,
                                   GError **error);

/* The same for the files that standard output and standard error are redirected to, if any. */
gboolean gx_overwrite_check_stdio(GxOverwriteCheck *self, GError **error);
