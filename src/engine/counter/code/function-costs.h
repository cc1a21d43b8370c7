/* What a call of a maths function or an intrinsic costs on a GPU. */
#pragma once

#include "engine/counter/code/gpu-instruction.h"

/* Sets the count, step, amount and effect of `instruction` for a call of the function with this
 * name. `is_wide` says whether the result has 64 bits. */
void gx_function_cost(const char *name, gboolean is_wide, GxGpuInstruction *instruction);

/* Returns whether the function only computes its result. */
gboolean gx_function_is_maths(const char *name);
