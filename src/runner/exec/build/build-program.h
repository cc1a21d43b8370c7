/* Builds a whole CUDA program: with g++ for the emulator, or with nvcc for a GPU. */
#pragma once

#include "common/device/device.h"
#include "common/exec/exec-job.h"

typedef struct {
    /* For the emulator, a shared library that the loader opens. For a GPU, an executable. */
    GBytes *image;
    char *log; /* the compiler's warnings, or NULL */
    /* NAME=VALUE: what the process needs in its environment. */
    GStrv environment;
    /* Folders with libraries that it needs, beyond the system's. */
    GStrv library_folders;
} GxBuiltProgram;

/* Returns the built program, from the cache if possible; or NULL. A mistake in the sources is a
 * GX_ERROR_COMPILE, and a missing compiler a GX_ERROR_UNAVAILABLE. */
GxBuiltProgram *gx_exec_build(const GxExecJob *job, const GxDevice *device,
                              GCancellable *cancellable, GError **error);
void gx_built_program_free(GxBuiltProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxBuiltProgram, gx_built_program_free)
