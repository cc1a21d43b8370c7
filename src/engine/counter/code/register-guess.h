/* Guesses how many registers a kernel needs, for when NVRTC is not there to say. */
#pragma once

#include "engine/counter/code/unrolling.h"

typedef struct {
    gint64 registers;
    gint64 local_bytes; /* of the arrays that cannot be kept in registers */
} GxThreadStorage;

GxThreadStorage gx_register_guess(const GxUnrolling *unrolling, const gboolean *is_in_local_memory,
                                  const GxGimpleFunction *function);
