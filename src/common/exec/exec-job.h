/* An exec job says which whole CUDA program to build and run, and how. */
#pragma once

#include "common/job/job.h"

#define GX_EXEC_MAX_GPUS 8

typedef struct {
    /* One GxJob for each source file, in the order of the command line. Its `file`, `code` and
     * `defines` are set, as gx_cuda_file_attach() and gx_job_add_defines() leave them. */
    GPtrArray *sources;
    GStrv arguments; /* without the program's name; may be NULL */
    char *device;    /* NULL for the default one */
    gint64 gpus;     /* how many cards the emulator has */
    char *timeout;   /* in seconds, as typed; NULL for no limit */
    gboolean no_inspect;
    gboolean unconfined; /* run it with all of the user's rights */
    /* The absolute path of the working folder. With NULL, the program gets an empty one. */
    char *folder;
} GxExecJob;

/* Returns a job with no sources and one GPU. */
GxExecJob *gx_exec_job_new(void);
GxExecJob *gx_exec_job_ref(GxExecJob *job);
void gx_exec_job_unref(GxExecJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxExecJob, gx_exec_job_unref)

/* Refuses a job that has no source, or a wrong number of GPUs or timeout. Sets `timeout_s`, to 0 if
 * there is no limit. */
gboolean gx_exec_job_check(const GxExecJob *job, double *timeout_s, GError **error);

/* Returns the first source's name without its extension. The caller frees it. */
char *gx_exec_job_program_name(const GxExecJob *job);

/* The caller unrefs the result. gx_exec_job_from_json() returns NULL on error. */
JsonObject *gx_exec_job_to_json(const GxExecJob *job);
GxExecJob *gx_exec_job_from_json(JsonObject *object, GError **error);

/* JSON holds only UTF-8, and an argument or a path may have any bytes. This returns a new text that
 * g_uri_unescape_string() turns back; NULL for NULL. */
char *gx_exec_escape(const char *bytes);
