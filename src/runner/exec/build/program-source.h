/* One of a program's source files, as a compiler gets it. */
#pragma once

#include "common/job/job.h"
#include "engine/compile/compiler-interface.h"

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

/* Returns whether the text has OpenMP's pragmas or its header. */
gboolean gx_uses_openmp(const char *text);
