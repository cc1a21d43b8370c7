/* Recognises a kernel with a grid-stride loop, which is right with any number of blocks along x. */
#pragma once

#include "runner/cu-file/source-outline.h"

/* Whether the kernel has a loop whose step is made from gridDim.x, and uses its block's index for
 * nothing outside such loops. In doubt, returns FALSE. The outline must keep just that kernel and
 * what it needs. */
gboolean gx_grid_stride_is_used(const GxOutline *outline, const GxDeclaration *kernel);
