/* Shrinks one of a point's arrays to a preview. */
#pragma once

#include "engine/operation/array-preview.h"

/* Returns a new preview. `elements` is the whole array, in host memory. The coding is chosen for
 * the operation's kind of output. */
GxPreview *gx_downsample(const GxPoint *point, guint array, const void *elements,
                         const GxDownsampleOptions *options);
