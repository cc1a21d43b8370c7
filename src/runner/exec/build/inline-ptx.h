/* Turns the few statements of inline PTX that courses use into C++: one instruction that reads a
 * special register, does simple arithmetic, or is a barrier or a fence. */
#pragma once

#include "runner/exec/build/marked-declarations.h"
#include "runner/exec/build/source-edits.h"

/* Replaces each statement of inline PTX in the user's function. One that is not supported becomes a
 * call that is an error only if the function is used. */
void gx_rewrite_inline_ptx(GxEdits *edits, const GxMarked *function);
