/* Refuses, before anything runs, an output that would replace an input or another output.
 *
 * Files are told apart by what they are, not by how they are spelled: links of both kinds count,
 * and so do files that do not exist yet. Pipes, terminals and /dev/null can be shared freely. */
#pragma once

#include "experiment/experiment.h"

typedef struct GxFileUses GxFileUses;

GxFileUses *gx_file_uses_new(void);
void gx_file_uses_free(GxFileUses *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxFileUses, gx_file_uses_free)

/* Whether two paths lead to one file. The second may be NULL. */
gboolean gx_file_is_same(const char *path, const char *other);

/* These note files that are read: one path; a job's code, headers and input files; an experiment's
 * job, and the input files of its runs. Each accepts NULL. */
void gx_file_uses_read(GxFileUses *self, const char *path);
void gx_file_uses_read_job(GxFileUses *self, const GxJob *job);
void gx_file_uses_read_experiment(GxFileUses *self, const GxExperiment *experiment);

/* Notes a file that is to be written, after all that are read. It fails if that is one of the files
 * noted so far. `writer` is the option that names it, or NULL in the window. `path` may be NULL. */
gboolean gx_file_uses_write(GxFileUses *self, const char *path, const char *writer, GError **error);

/* The same for the files that standard output and standard error are redirected to, if any. */
gboolean gx_file_uses_write_standard_streams(GxFileUses *self, GError **error);
