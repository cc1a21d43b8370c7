/* From the evidence of a check to a result's status, error and message. */
#pragma once

#include "core/result.h"
#include "worker/arrays.h"

/* The tally is of the array with this index. `framed` is its part that lies away from poles. `call`
 * is the one that was checked. */
void gx_verdict_reach(GxResult *result, const GxCall *call, const GxArrays *arrays, guint array,
                      const GxTally *tally, const GxTally *framed);

/* After that, for a file that is compared with the emulator: a result that only a very wide bound
 * has let pass becomes unchecked. */
void gx_verdict_on_comparison(GxResult *result, const GxTally *tally);

/* After that, for a built-in operation: makes the result wrong if the code has changed an input. */
void gx_verdict_on_inputs(GxResult *result, const GxInputChange *change);

/* Makes the result wrong if the output for the test inputs is. `call` is the test's. */
void gx_verdict_on_test_inputs(GxResult *result, const GxCall *call, const GxArrays *arrays,
                               const GxTally *tally);

/* With no reference, only the guards can tell. */
void gx_verdict_without_reference(GxResult *result, const GxArrays *arrays);
