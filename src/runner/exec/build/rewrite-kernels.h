/* Rewrites a kernel's definition so that calling it launches it. The body becomes a lambda with the
 * same parameters, which the runtime calls once for each thread:
 *
 *     void k(int n) { auto gx_body = [](int n) { … }; gx_launch(gx_body, …, n); }
 *
 * cudart/include/gx/launch.hpp has what the new code calls. */
#pragma once

#include "runner/exec/build/marked-declarations.h"
#include "runner/exec/build/source-edits.h"

typedef struct {
    guint index;              /* of the source file among the job's */
    gboolean reads_the_clock; /* in device code */
} GxSourceTraits;

/* `marked` has all the source's declarations, of which `kernel` is one. Fails with a
 * GX_ERROR_COMPILE if nvcc would refuse the kernel's declaration. */
gboolean gx_rewrite_kernel(GxEdits *edits, const GArray *marked, const GxMarked *kernel,
                           const GxSourceTraits *traits, GError **error);
