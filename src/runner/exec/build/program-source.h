/* One of a program's source files, as a compiler gets it. */
#pragma once

#include "common/job/job.h"
#include "engine/compile/compiler-interface.h"

/* The compiled-in folder with our CUDA headers. */
#define GX_HEADER_RESOURCES "cudart"

typedef enum {
    GX_LANGUAGE_CUDA,
    GX_LANGUAGE_CXX,
    GX_LANGUAGE_C,
} GxLanguage;

/* Goes by the name's ending. A name with none that is known is CUDA. */
GxLanguage gx_language_of(const char *name);

/* Returns the job's file with the user's headers in their places, so that the compiler opens only
 * the system's; or NULL. The caller frees it. */
GxSource *gx_program_source_new(const GxJob *job, GError **error);

/* Returns a copy of such a source's text, in which including a library that needs a GPU is an
 * error. NVIDIA's own header may be installed, but the emulator could not run its functions. The
 * caller frees it. */
char *gx_refuse_gpu_only_headers(const char *text);

/* Returns whether the text has OpenMP's pragmas or its header. */
gboolean gx_uses_openmp(const char *text);
