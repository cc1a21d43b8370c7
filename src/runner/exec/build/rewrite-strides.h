/* In a grid-stride loop, neighbouring threads use neighbouring elements. A thread that ran its
 * whole loop alone would fetch a cache line for each element, and the line would be gone again
 * before the next thread came. So the threads of such a loop let each other run every few
 * iterations. */
#pragma once

#include "runner/exec/build/marked-declarations.h"
#include "runner/exec/build/source-edits.h"

/* Rewrites each loop of a device function that adds a multiple of gridDim to a variable. */
void gx_rewrite_strides(GxEdits *edits, const GxMarked *function);
