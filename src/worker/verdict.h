/* From the evidence of a check to a result's status, error and message. */
#pragma once

#include "core/result.h"
#include "worker/arrays.h"

/* The tally is of the array with this index. `framed` is its part that lies away from poles. */
void gx_verdict_reach(GxResult *result, const GxArrays *arrays, guint array, const GxTally *tally,
                      const GxTally *framed);

/* With no reference, only the guards can tell. */
void gx_verdict_without_reference(GxResult *result, const GxArrays *arrays);
