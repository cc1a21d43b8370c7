/* An exec job says which whole CUDA program to build and run, and how. */
#pragma once

#include "common/job/job.h"

typedef struct {
    /* One GxJob for each source file, in the order of the command line. Its `file`, `code` and
     * `defines` are set, as gx_cuda_file_attach() and gx_job_add_defines() leave them. */
    GPtrArray *sources;
    GStrv arguments;
    char *device; /* NULL for the default one */
    gint64 gpus;  /* how many cards the emulator has */
    gboolean no_inspect;
} GxExecJob;
