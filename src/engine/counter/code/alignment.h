/* Works out how well NVIDIA's compiler knows an address to be aligned. It joins neighbouring
 * accesses to shared memory into a wide one only if it does. */
#pragma once

#include "engine/counter/code/unrolling.h"

/* Returns, for each value, how many of its low bits are known once the loops are unrolled. The
 * caller frees the result. */
int *gx_alignment_find(const GxUnrolling *unrolling);

/* Returns the bytes of the largest aligned piece in which the access's place is known. `bytes` is
 * the size of the access. */
int gx_alignment_of_access(const GxUnrolling *unrolling, const int *known_bits,
                           const GxGimpleStatement *access, int bytes);
