/* Says which of a GPU's instructions a GIMPLE statement would become. */
#pragma once

#include "engine/counter/code/gpu-instruction.h"
#include "engine/counter/code/unrolling.h"

/* Returns a flag for each value: whether it is an array that cannot be kept in registers, because
 * an index into it is not constant. The caller frees the result. */
gboolean *gx_find_local_arrays(const GxUnrolling *unrolling);

/* Appends the statement's instructions to `instructions`. An access that has a hook gets none. */
void gx_select_instructions(const GxUnrolling *unrolling, const gboolean *is_in_local_memory,
                            const GxGimpleStatement *statement, GArray *instructions);
