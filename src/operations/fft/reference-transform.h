/* The transform in double precision, for any length. It shares neither method nor code with the
 * variants that it checks. */
#pragma once

#include "common/util/element-type.h"

#include <complex.h>

/* Returns every `stride`-th frequency from `first` on; `stride` must divide n. `type` is the type
 * of the complex elements. The caller frees the result with g_free(). */
double complex *gx_fft_reference(GxType type, const void *elements, guint64 n, guint64 first,
                                 guint64 stride);
