/* From the evidence of a check to a result's status, error and message. */
#pragma once

#include "core/result.h"
#include "worker/arrays.h"

/* `framed` is the part of the tally that lies away from poles. */
void gx_verdict_reach(GxResult *result, const GxArrays *arrays, const GxTally *tally,
                      const GxTally *framed);
